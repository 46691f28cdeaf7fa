package account_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
)

func joining(invited account.Invited, name string) account.Join {
	_, token, _ := strings.Cut(invited.Path, "token=")
	return account.Join{Token: token, Name: name, Password: password}
}

func TestAnInvitationMakesOneAccountInItsOwnName(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: team, access: [{user: carol}]}]`)
	open := apptest.Do(app, account.Invite{Groups: []string{"Eng"}})
	named := apptest.Do(app, account.Invite{Name: "dave", Role: model.Editor})
	for _, reserved := range []string{"Carol", "dave"} {
		_, err := apptest.Try(app, joining(open, reserved))
		apptest.WantCode(t, err, model.InvalidInput, "already taken")
	}
	alice := apptest.Do(app, joining(open, "alice")).User
	if alice.Role != model.Member || strings.Join(alice.Groups, ",") != "eng" {
		t.Errorf("the account is %+v", alice)
	}
	_, err := apptest.Try(app, joining(open, "bob"))
	apptest.WantCode(t, err, model.PermissionDenied, "has been used")
	dave := apptest.Do(app, joining(named, "carol")).User
	if dave.Name != "dave" || dave.Role != model.Editor {
		t.Errorf("the account is %+v", dave)
	}
}

func TestDisablingEndsSignInsAndInvitations(t *testing.T) {
	app := apptest.Start(t)
	first := apptest.Do(app, joining(apptest.Do(app, account.Invite{Role: model.Administrator}), "first"))
	disable := account.UpdateUser{Name: "first", Disabled: new(true)}
	_, err := apptest.Try(app, disable)
	apptest.WantCode(t, err, model.Conflict, "last administrator")

	invited, err := op.Do(t.Context(), app.Ops, account.CallerOf(&first.User, ""), account.Invite{Role: model.Administrator})
	apptest.Check(t, err)
	apptest.Do(app, account.CreateUser{Name: "second", Password: password, Role: model.Administrator})
	apptest.Do(app, disable)
	user, err := app.Accounts.Identify(t.Context(), first.Token)
	if user != nil || err != nil {
		t.Errorf("the sign-in gives %v, %v", user, err)
	}
	_, err = apptest.Try(app, account.SignIn{Name: "first", Password: password})
	apptest.WantCode(t, err, model.PermissionDenied, "disabled")
	_, err = apptest.Try(app, joining(invited, "again"))
	apptest.WantCode(t, err, model.PermissionDenied, "revoked")
}
