package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func mockUpstream(t *testing.T) string {
	server := httptest.NewServer(upstreamtest.Handlers["sessions"]())
	t.Cleanup(func() { // Catflap may still hold a stream open.
		_ = server.Config.Close()
		server.Close()
	})
	return server.URL
}

func storedUpstream(app *apptest.App, name string) model.Upstream {
	return apptest.Do(app, registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: name}}).Upstream.Upstream
}

func TestCreatingEditingAndDeletingAnUpstreamInABrowser(t *testing.T) {
	const markup = consoletest.Markup
	app := apptest.Start(t)
	address := mockUpstream(t)
	b := consoletest.NewBrowser(t, app)
	saveUntouched := func(name string) {
		before := storedUpstream(app, name)
		b.Inspect("upstream-edit-"+name, "/upstreams/"+name+"/edit")
		b.Submit()
		b.Sees("Saved " + name)
		after := storedUpstream(app, name)
		if !reflect.DeepEqual(after.UpstreamDefinition, before.UpstreamDefinition) ||
			after.UpdatedAt != before.UpdatedAt {
			t.Errorf("an untouched form made %+v of %+v", after, before)
		}
	}
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Inspect("upstreams-empty", "/upstreams")
	b.Follow(".page-header .primary")
	b.Click(".disclosure summary")
	b.Submit(
		"name",
		markup,
		"description",
		markup,
		"url",
		markup,
		"headerRows.0.name",
		markup,
		"headerRows.0.value",
		markup,
		"urlSecrets",
		markup,
		"timeout",
		markup,
	)
	b.Sees("hould be a duration")
	b.Screenshot("upstream-new")
	b.Submit("timeout", "30s")
	b.Sees("hould be up to 64 of the letters")
	b.Submit("name", "tracker")
	b.Sees("hould be a whole address")
	b.Submit("url", address, "headerRows.0.name", "X-Token")
	b.Sees("is no piece of the URL")
	b.Until(`(document.querySelector("[name=urlSecrets]").value = "") === ""`)
	b.Submit()
	b.Sees("Created tracker", markup, "fixture 1", "X-Token", "Returns its arguments")
	saveUntouched("tracker")

	b.Open("/upstreams/new-command")
	b.Click(".disclosure summary")
	b.Submit(
		"name",
		"broken",
		"program",
		markup,
		"arguments",
		markup+"\ntwo words",
		"envRows.0.name",
		"A",
		"envRows.0.value",
		markup,
		"cwd",
		markup,
	)
	b.Sees("It does not answer", `"two words"`, "have not been fetched")
	b.Inspect("upstream-failing", b.Path())

	command := upstreamtest.Command()
	b.Inspect("upstreams-paste", "/upstreams/paste")
	b.Submit("text", markup)
	b.Sees("is not valid JSON")
	b.Submit(
		"text",
		fmt.Sprintf(
			`{"mcpServers": {"files": {"command": %q, "args": [%q], "env": {"TOKEN": "a-long-secret"}, %q: 1}}}`,
			command[0],
			command[1],
			markup,
		),
	)
	b.Sees("This is a preview", "will run", markup)
	b.Screenshot("upstreams-preview")
	b.Do(chromedp.SendKeys(chromedp.CSS("[name=text]"), " "))
	b.Until(`!document.querySelector(".import-verdict")`) // What is confirmed must be what was previewed.
	b.Do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	b.Sees("This is a preview")
	b.Follow(".import-verdict button")
	b.Sees("Imported into")
	b.Open("/upstreams/files/tools")
	b.Follow(".empty button")
	b.Sees("Fetched the lists of files", "started with the token "+model.Masked)
	saveUntouched("files")

	app.Apply(
		`servers: [{uniqueKey: team, keys: [{name: k, secret: the-key}], tools: [{upstream: tracker, include: [add_tool, newcomer]}, {upstream: files, prefix: new}]}]`,
	)
	app.CallTool("team", "the-key", "newadd_tool", `{"name":"comer"}`)
	app.CallTool("team", "the-key", "add_tool", `{"name":"newcomer"}`)
	for _, name := range []string{"tracker", "files"} {
		b.Open("/upstreams/" + name + "/tools")
		b.Follow(".page-header button")
	}
	b.Sees("Running", "Names clash", "the tool newcomer of upstream")
	b.Inspect("upstream-tools", "/upstreams/files/tools?q=echo")
	b.Click(".upstream-entry summary")
	b.Sees(`"inputSchema"`)
	b.Screenshot("upstream-tool")
	b.Inspect("upstreams", "/upstreams")
	b.Inspect("upstream-in-use", "/upstreams/tracker/delete")
	b.Sees("It is still in use")
	b.Open("/servers/team/settings")
	b.Click(`[type=checkbox][name=toolSearch]`)
	b.Submit()
	b.Sees("Tool search")
	b.Screenshot("server-tool-search")

	apptest.Do(app, registry.DeleteServer{ServerRef: registry.ServerRef{Server: "team"}})
	b.Open("/upstreams/tracker/edit")
	b.Submit("description", "Tickets")
	b.Sees("Saved tracker", "Tickets", "X-Token")
	b.Follow(`a[href$="/delete"]`)
	b.Screenshot("upstream-delete")
	b.Submit()
	b.Sees("Deleted tracker")
}

func TestAPieceOfACommandsArgumentsCanBeKeptSecret(t *testing.T) {
	admin := consoletest.As(t, apptest.Start(t), model.Administrator)
	admin.Get("/upstreams/new-command").Want(http.StatusOK, `name="urlSecrets"`)
	admin.Post(
		"/upstreams/new-command",
		"name",
		"files",
		"program",
		"no-such-program",
		"arguments",
		"--licence=hush-hush",
		"urlSecrets",
		"hush-hush",
	).
		LeadsTo(
			"/upstreams/files/tools",
		)
	admin.Get("/upstreams/files/edit").Want(http.StatusOK, "--licence="+model.Masked).Lacks("hush-hush")
}

func TestOnlyAnAdministratorSetsACommandOrReadsItsOutput(t *testing.T) {
	app := apptest.Start(t)
	command := upstreamtest.Command()
	admin := consoletest.As(t, app, model.Administrator)
	editor := consoletest.As(t, app, model.Editor)
	fields := []string{
		"name",
		"files",
		"program",
		command[0],
		"arguments",
		command[1],
		"envRows.0.name",
		"TOKEN",
		"envRows.0.value",
		"a-long-secret",
	}
	editor.Post("/upstreams/new", fields...).Want(http.StatusForbidden, "by an administrator")
	admin.Post("/upstreams/new-command", fields...).LeadsTo("/upstreams/files/tools")
	admin.Post("/upstreams/new-command", fields...).Want(http.StatusConflict, "already an upstream")

	opened := storedUpstream(app, "files").UpdatedAt.String()
	admin.Get("/upstreams/files/edit").Want(http.StatusOK, model.Masked, opened).Lacks("a-long-secret")
	admin.Get("/upstreams/files/prompts").Want(http.StatusOK, "Recent output").Lacks("a-long-secret")
	editor.Get("/upstreams/files/resources").Want(http.StatusOK).Lacks("Recent output", "/files/delete")
	editor.Get("/upstreams/files/edit").Want(http.StatusOK, "Only an administrator").Lacks(`name="program"`)
	editor.Post("/upstreams/files/edit", "env", `{"TOKEN":"other"}`).Want(http.StatusForbidden)
	editor.Post("/upstreams/files/delete").Want(http.StatusForbidden)
	editor.Post(
		"/upstreams/files/edit",
		"name",
		"other",
		"description",
		"Documents",
		"ifUpdatedAt",
		opened,
	).LeadsTo(
		"/upstreams/files/tools",
	)
	u := storedUpstream(app, "files")
	if u.Description != "Documents" || !slices.Equal(u.Command, command) || u.Env["TOKEN"] != model.Masked {
		t.Errorf("the editor's edit left %+v", u)
	}
	admin.Post(
		"/upstreams/files/edit",
		"description",
		"Mine",
		"ifUpdatedAt",
		opened,
	).Want(
		http.StatusConflict,
		"changed by someone else",
		`value="Mine"`,
	)

	admin.Post(
		"/upstreams/files/edit",
		"program",
		"no-such-program",
		"envRows.0.name",
		"TOKEN",
		"envRows.0.value",
		model.Masked,
	).
		Want(
			http.StatusUnprocessableEntity,
			`id="field-envRows.0.value-note"`,
		)
	admin.Post(
		"/upstreams/files/edit",
		"program",
		"no-such-program",
		"arguments",
		`["", " padded"]`,
	).Want(
		http.StatusSeeOther,
	)
	admin.Get("/upstreams/files/edit").Want(http.StatusOK, html.EscapeString(`" padded"`))
	got := storedUpstream(app, "files").Command
	if !slices.Equal(got, []string{"no-such-program", "", " padded"}) {
		t.Errorf("the command is %q", got)
	}
}
