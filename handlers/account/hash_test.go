package account_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/crypto/argon2"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
)

func hashAt(memory, passes uint32, lanes uint8) string {
	salt := []byte("sixteen byte salt")
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=19$m=%d,t=%d,p=%d$%s$%s", memory, passes, lanes, encode(salt),
		encode(argon2.IDKey([]byte(password), salt, passes, memory, lanes, 32)))
}

func TestSignInGoesByTheStoredCost(t *testing.T) {
	f := newFixture(t)
	for n, c := range []struct{ hash, costAfter string }{
		{hashAt(64, 1, 1), "m=19456,t=2,p=1"},
		{hashAt(20<<10, 2, 2), "m=20480,t=2,p=2"},
		{strings.Replace(hashAt(64, 1, 1), "m=64", "m=4000000000", 1), ""},
		{strings.Replace(hashAt(64, 1, 1), "t=1", "t=0", 1), ""},
		{strings.Replace(hashAt(64, 1, 1), "p=1", "p=0", 1), ""},
	} {
		user := model.User{ID: model.NewID(), Name: fmt.Sprint("user", n), Role: model.Viewer, PasswordHash: c.hash}
		apptest.Check(t, f.store.Write(t.Context(), func(tx *db.Tx) error { return tx.SaveUser(&user) }))
		run(f, model.PermissionDenied, account.SignIn{Name: user.Name, Password: "a wrong password"})
		var want model.Code
		if c.costAfter == "" {
			want = model.PermissionDenied
		}
		for range 2 {
			run(f, want, account.SignIn{Name: user.Name, Password: password})
		}
		user, err := db.Get(t.Context(), f.store, func(tx *db.Tx) (model.User, error) { return tx.User(user.Name) })
		apptest.Check(t, err)
		if !strings.Contains(user.PasswordHash, c.costAfter) {
			t.Errorf("%s became %s, want %s", c.hash, user.PasswordHash, c.costAfter)
		}
	}
}
