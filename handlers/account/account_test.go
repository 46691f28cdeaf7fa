package account_test

import (
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
)

const password = "correct horse 电池"

type fixture struct {
	*testing.T
	store   *db.Store
	service *account.Service
	ops     *op.Operations
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	store, err := db.Open(t.Context(), apptest.Location(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	f := &fixture{t, store, account.New(store), op.NewOperations(op.NewGuard(slog.New(slog.DiscardHandler)))}
	f.ops.Add(f.service.Operations()...)
	return f
}

// run calls an operation and checks its outcome; "" is success.
func run[Out any](f *fixture, want model.Code, input op.Input[*account.Service, Out]) Out {
	f.Helper()
	out, err := op.Do(f.Context(), f.ops, op.Local(model.DoorCLI, ""), input)
	if model.CodeOf(err) != want {
		f.Fatalf("%s gave %v (%s), want %q", input.Spec().Name, err, model.CodeOf(err), want)
	}
	return out
}

func (f *fixture) add(name string, role model.Role) model.User {
	return run(f, "", account.CreateUser{Name: name, Password: password, Role: role})
}

func (f *fixture) signedIn(token string) bool {
	user, err := f.service.Identify(f.Context(), token)
	return err == nil && user != nil
}

func (f *fixture) hasWrap(user model.User) bool {
	has, err := db.Get(f.Context(), f.store, func(tx *db.Tx) (bool, error) { return tx.HasKeyWrap("user:" + user.ID) })
	return err == nil && has
}

func TestASetupLinkWorksOnce(t *testing.T) {
	f := newFixture(t)
	_, token, _ := strings.Cut(run(f, "", account.CreateSetupLink{}).Path, "=")
	run(f, model.PermissionDenied, account.SetUp{Token: "wrong", Name: "admin", Password: password})
	run(f, model.InvalidInput, account.SetUp{Token: token, Name: "two words", Password: password})

	var made atomic.Int32
	var racers sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		racers.Go(func() {
			out, err := op.Do(t.Context(), f.ops, account.Visitor(), account.SetUp{
				Token: token, Name: name, Password: password,
			})
			if err == nil && f.signedIn(out.Token) && f.hasWrap(out.User) {
				made.Add(1)
			}
		})
	}
	racers.Wait()
	users := run(f, "", account.ListUsers{})
	if made.Load() != 1 || users.Total != 1 {
		t.Errorf("%d set-ups made %d users", made.Load(), users.Total)
	}
	run(f, model.Conflict, account.CreateSetupLink{})
}

func TestExpiredTokensOpenNothing(t *testing.T) {
	f := newFixture(t)
	user := f.add("vera", model.Viewer)
	for _, write := range []func(*db.Tx) error{
		func(tx *db.Tx) error { return tx.AddSetupLink(model.HashOf("old"), model.Now()-1) },
		func(tx *db.Tx) error { return tx.AddSignIn(model.HashOf("old"), user.ID, model.Now()-1) },
	} {
		if err := f.store.Write(t.Context(), write); err != nil {
			t.Fatal(err)
		}
	}
	run(f, model.PermissionDenied, account.SetUp{Token: "old", Name: "admin", Password: password})
	if f.signedIn("old") {
		t.Error("an expired sign-in is accepted")
	}
}

func TestSignInsEnd(t *testing.T) {
	f := newFixture(t)
	for name, end := range map[string]func(name, token string){
		"sign-out": func(_, token string) { run(f, "", account.SignOut{Token: token}) },
		"role":     func(name, _ string) { run(f, "", account.SetRole{Name: name, Role: model.Viewer}) },
		"reset":    func(name, _ string) { run(f, "", account.ResetPassword{Name: name, Password: "another one"}) },
		"delete":   func(name, _ string) { run(f, "", account.DeleteUser{Name: name}) },
		"change": func(name, _ string) {
			run(f, model.InvalidInput, account.ChangePassword{
				Name: name, CurrentPassword: "wrong", Password: "another one",
			})
			run(f, "", account.ChangePassword{Name: name, CurrentPassword: password, Password: "another one"})
			run(f, model.PermissionDenied, account.SignIn{Name: name, Password: password})
		},
	} {
		f.add(name, model.Editor)
		token := run(f, "", account.SignIn{Name: strings.ToUpper(name) + " ", Password: password}).Token
		run(f, "", account.SetRole{Name: name, Role: model.Editor})
		if !f.signedIn(token) {
			t.Fatal("saving the same role ended the sign-in")
		}
		end(name, token)
		if f.signedIn(token) {
			t.Errorf("the sign-in outlived %s", name)
		}
	}
}

func TestTheLastAdministratorStaysAndOnlyAdministratorsHoldTheKey(t *testing.T) {
	f := newFixture(t)
	first := f.add("first", model.Administrator)
	second := f.add("second", model.Editor)
	run(f, model.InvalidInput, account.CreateUser{Name: "FIRST", Password: password})
	run(f, model.Conflict, account.DeleteUser{Name: "first"})
	run(f, model.Conflict, account.SetRole{Name: "first", Role: model.Editor})
	run(f, "", account.SignIn{Name: "second", Password: password})
	if !f.hasWrap(first) || f.hasWrap(second) {
		t.Error("the administrator alone should have a wrap")
	}
	run(f, "", account.SetRole{Name: "second", Role: model.Administrator})
	run(f, "", account.SignIn{Name: "second", Password: password})
	run(f, "", account.SetRole{Name: "first", Role: model.Viewer})
	if f.hasWrap(first) || !f.hasWrap(second) {
		t.Error("the wrap should follow the role")
	}
}

func TestGuessingIsThrottledWithoutLockingTheUserOut(t *testing.T) {
	f := newFixture(t)
	f.add("vera", model.Viewer)
	for _, name := range []string{"vera", "nobody"} {
		for range 5 {
			run(f, model.PermissionDenied, account.SignIn{Name: name, Password: "guess", Client: "guesser"})
		}
		run(f, model.RateLimited, account.SignIn{Name: name, Password: password, Client: "guesser"})
	}
	run(f, "", account.SignIn{Name: "vera", Password: password, Client: "owner"})
}

func TestNoKeyOrVisitorManagesUsers(t *testing.T) {
	f := newFixture(t)
	for _, tool := range f.ops.All() {
		if (&op.Caller{Scopes: model.KeyScopes}).May(tool.Info()) {
			t.Errorf("a key may call %s", tool.Info().Name)
		}
	}
	_, err := op.Do(t.Context(), f.ops, account.Visitor(), account.CreateUser{Name: "x", Password: password})
	if model.CodeOf(err) != model.PermissionDenied {
		t.Errorf("a visitor creating a user got %v", err)
	}
}
