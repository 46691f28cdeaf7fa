package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestOneSearchFindsOnlyWhatThePersonMaySee(t *testing.T) {
	app := apptest.Start(t)
	member := consoletest.As(t, app, model.Member)
	viewer := consoletest.As(t, app, model.Viewer)
	admin := consoletest.As(t, app, model.Administrator)
	app.Apply(`{toolSpecs: [{name: feed_otter}, {name: weigh_otter}], servers: [
		{uniqueKey: pond, name: Otter pond, keys: [{name: ci, secret: shared, scopes: [web.write]}],
			access: [{user: member, scopes: [web.write, tools.call]}, {user: viewer, scopes: [web.write]}],
			tools: [{builtin: "web_*"}, {toolName: feed_otter, routeRule: {url: "http://pond.invalid/"}}]},
		{uniqueKey: vet, name: Otter vet, tools: [{toolName: weigh_otter, routeRule: {url: "http://vet.invalid/"}}]}]}`)
	app.Apply(`{namespace: zoo, servers: [{uniqueKey: house, name: Otter house}]}`)
	write := func(secret, tool, fields string) gjson.Result {
		text, _ := app.CallTool("pond", secret, tool, `{"confirm":true,`+fields+`}`)
		return gjson.Parse(text)
	}
	for _, secret := range []string{"member", "viewer", "shared"} {
		if secret != "shared" {
			apptest.Do(app, registry.CreateKey{
				ServerRef:     registry.ServerRef{Server: "pond"},
				KeyDefinition: registry.KeyDefinition{User: secret, Name: "laptop", Secret: secret},
			})
		}
		write(secret, "web_add_memory", `"title":"note-of-`+secret+`","content":"An otter bit `+secret+`"`)
		chat := write(secret, "web_create_session", `"name":"otter chat-of-`+secret+`"`).Get("session_id").Str
		write(secret, "web_send_message", `"session_id":"`+chat+`","content":"said-by-`+secret+` of an otter"`)
	}
	write("shared", "web_create_character", `"name":"Otter Olga"`)
	write("shared", "web_create_world_book", `"name":"Otter lore"`)
	write("shared", "web_add_knowledge", `"title":"Diets","content":"An otter eats fish."`)

	shared := []string{"/servers/vet/tools", "tool=weigh_otter", "name=feed_otter", "Olga", " lore", "Diets"}
	recordsOf := func(who string) []string { return []string{"note-of-" + who, "chat-of-" + who, "said-by-" + who} }
	const find = "/find?q=OTTER"
	pages := map[*consoletest.Client]consoletest.Reply{
		admin: admin.Get(find).Want(http.StatusOK, shared...).Want(http.StatusOK, recordsOf("shared")...).
			Lacks(recordsOf("member")...).Lacks(recordsOf("viewer")...).Lacks("house"),
		viewer: viewer.Get(find).Want(http.StatusOK, shared...).Want(http.StatusOK, recordsOf("viewer")...).
			Lacks(recordsOf("member")...),
		member: member.Get(find).Want(http.StatusOK, "/me/servers/pond?q=feed_otter").
			Want(http.StatusOK, recordsOf("member")...).
			Lacks(shared...).Lacks(recordsOf("viewer")...).Lacks(recordsOf("shared")...).Lacks("weigh_", "house"),
	}
	finding := regexp.MustCompile(`<a href="([^"]+)"><strong`)
	for client, page := range pages {
		for _, link := range finding.FindAllStringSubmatch(page.Body, -1) {
			client.Get(html.UnescapeString(link[1])).Want(http.StatusOK)
		}
	}
	viewer.Get("/@zoo"+find).Want(http.StatusOK, "/@zoo/servers/house/tools").
		Lacks(shared...).Lacks(recordsOf("viewer")...).Lacks(recordsOf("shared")...)
}

func TestTheSearchOfEverythingSaysWhenThereIsMoreOrNothing(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	for i := range 7 {
		editor.Post("/characters/new", "name", fmt.Sprint(consoletest.Markup, " cat ", i)).Want(http.StatusSeeOther)
	}
	editor.Get("/find").Want(http.StatusOK, "Type to search")
	editor.Get("/find?q=dog").Want(http.StatusOK, "Nothing matches")
	editor.Get("/find?q=cat").Want(http.StatusOK, "/characters?q=cat").Lacks("<img src=x")
	editor.Get("/find?q=cat+3").Want(http.StatusOK, "<mark>cat</mark>").Lacks("Show all")
	editor.Get("/find?q=" + url.QueryEscape(consoletest.Markup)).Want(http.StatusOK).Lacks("<img src=x")
}
