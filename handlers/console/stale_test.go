package console_test

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

var seenField = regexp.MustCompile(`name="seen" value="(\w+)"`)

func TestAStaleEditOfAThingWithoutARevisionIsStopped(t *testing.T) {
	app := apptest.Start(t)
	api := echoAPI(t)
	applyShop(app, api)
	admin := consoletest.As(t, app, model.Administrator)
	consoletest.AddUser(app, "mei", model.Viewer)
	admin.Post("/services/new", "name", "orders", "addresses", "127.0.0.1:1").LeadsTo("/services")
	for _, form := range []struct {
		path, field, theirs, mine string
		more                      []string
	}{
		{"/namespaces/public/edit", "description", "theirs", "mine", nil},
		{"/users/mei/edit", "role", "editor", "administrator", nil},
		{"/services/edit?name=orders", "addresses", "127.0.0.1:2", "127.0.0.1:3", nil},
		{"/services/nacos", "url", api + "/theirs", api + "/mine", nil},
		{"/servers/shop/oauth", "issuer", api + "/theirs", api + "/mine", []string{"scopes.tools.call", "call"}},
	} {
		open := func() string { return seenField.FindStringSubmatch(admin.Get(form.path).Body)[1] }
		save := func(seen, value string) consoletest.Reply {
			return admin.Post(form.path, slices.Concat(form.more, []string{"seen", seen, form.field, value})...)
		}
		before := open()
		saved := save(before, form.theirs)
		after := open()
		shownAgain := seenField.FindStringSubmatch(saved.Body)
		if after == before || shownAgain != nil && shownAgain[1] != after {
			t.Errorf("%s: the first edit was not saved, or its form is already stale: %d", form.path, saved.Status)
		}
		save(before, form.mine).Want(http.StatusConflict, "changed by someone else", form.mine)
		if open() != after {
			t.Errorf("%s: a stale edit was saved", form.path)
		}
		save(after, form.mine)
		if open() == after {
			t.Errorf("%s: a fresh edit was not saved", form.path)
		}
	}
}
