package meaning_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/meaning/meaningtest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func start(t *testing.T) (*apptest.App, *meaningtest.Endpoint) {
	app := apptest.Start(t)
	endpoint := meaningtest.Start(t)
	addModel(app, "mini", endpoint.BaseURL)
	choose(app, "mini")
	return app, endpoint
}

func remember(app *apptest.App, text string) agent.MemoryRef {
	return apptest.Do(app, agent.AddMemory{Title: text, Content: text}).MemoryRef
}

func recall(app *apptest.App, query string) (contents []string, warning string) {
	found := apptest.Do(app, agent.SearchMemories{Search: agent.Search{Query: query}})
	for _, hit := range found.Results {
		contents = append(contents, hit.Content)
	}
	return contents, found.Warning
}

func wantRecalled(t *testing.T, app *apptest.App, query string, want ...string) {
	t.Helper()
	got, warning := recall(app, query)
	if !slices.Equal(got, want) || warning != "" {
		t.Errorf("%q found %q (%s), want %q", query, got, warning, want)
	}
}

func TestEverySearchMatchesMeaning(t *testing.T) {
	app, _ := start(t)
	remember(app, "red car")
	remember(app, "green tea")
	apptest.Do(app, agent.AddKnowledge{Title: "doctor", Content: "doctor visits"})
	chat := apptest.Do(app, agent.CreateSession{}).SessionRef
	apptest.Do(app, agent.SendMessage{SessionRef: chat, Sender: "Lin", Content: "dog"})
	app.Apply(`{toolSpecs: [{name: weather, description: weather today}, {name: stocks, description: share prices}],
		servers: [{uniqueKey: s, toolSearch: true, tools: [
			{toolName: weather, routeRule: {url: "` + app.URL + `"}}, {toolName: stocks, routeRule: {url: "` + app.URL + `"}}],
		keys: [{name: all, secret: all}, {name: few, secret: few, tools: [stocks]}]}]}`)
	if status := settled(t, app); status.Indexed != 6 {
		t.Errorf("got %+v", status)
	}
	wantRecalled(t, app, "automobile", "red car")
	wantRecalled(t, app, "volcano")
	if found := apptest.Do(app, agent.SearchKnowledge{Search: agent.Search{Query: "physician"}}); found.Count != 1 {
		t.Errorf("knowledge gave %+v", found)
	}
	if found := apptest.Do(app, agent.SearchMessages{Search: agent.Search{Query: "puppy"}}); found.Count != 1 {
		t.Errorf("messages gave %+v", found)
	}
	prompt := apptest.Do(app, agent.BuildContext{Message: "automobile physician"}).Prompt
	if !strings.Contains(prompt, "red car") || !strings.Contains(prompt, "visits") || strings.Contains(prompt, "tea") {
		t.Errorf("the context is %q", prompt)
	}
	for key, want := range map[string]string{"all": `["weather"]`, "few": `[]`} {
		text, _ := app.CallTool("s", key, "search_tools", `{"query":"meteorology"}`)
		if gjson.Get(text, "tools.#.name").Raw != want {
			t.Errorf("key %s found %s", key, text)
		}
	}
}

func TestExactCodesWin(t *testing.T) {
	app, endpoint := start(t)
	const exact = "the importer stops with ERR_4012 whenever a column of the sheet has been left out"
	remember(app, exact)
	for code := range 30 {
		remember(app, fmt.Sprintf("why does payment fail with ERR_%d", 5000+code))
	}
	settled(t, app)
	for _, query := range []string{"ERR_4012", "why does payment fail with ERR_4012"} {
		if got, _ := recall(app, query); got[0] != exact {
			t.Errorf("%q found %q", query, got)
		}
	}
	wantRecalled(t, app, "0x80070057")
	if endpoint.TimesSent("0x80070057") > 0 {
		t.Error("a bare code was sent to the model")
	}
}

// filler is words that no other text has, which put a text far from any short query.
func filler(name string, words int) string {
	var text strings.Builder
	for i := range words {
		fmt.Fprintf(&text, " %s%c%c", name, 'a'+i/26, 'a'+i%26)
	}
	return text.String()
}

func TestAChanceWordFindsNothingButNamesAndWholeQueriesDo(t *testing.T) {
	app, _ := start(t)
	for _, who := range []string{"ann", "bob", "cyd", "dee", "eve"} {
		remember(app, "signed form, ticket PAY_77"+filler(who, 150))
	}
	named := "bramble" + filler("host", 150)
	remember(app, named)
	settled(t, app)
	wantRecalled(t, app, "how do tall volcanoes form")
	wantRecalled(t, app, "tell everything known about bramble", named)
	for _, query := range []string{"form", "tick", "signed form", "tell everything known about PAY_77"} {
		if got, _ := recall(app, query); len(got) != 5 {
			t.Errorf("%q found %d, want 5", query, len(got))
		}
	}
}

func TestMeaningOutweighsASmallPartOfTheQuery(t *testing.T) {
	app, _ := start(t)
	remember(app, "car dog doctor")
	remember(app, "weather")
	remember(app, "today"+filler("note", 3))
	settled(t, app)
	if got, _ := recall(app, "automobile puppy physician today"); len(got) != 2 || got[0] != "car dog doctor" {
		t.Errorf("found %q", got)
	}
}

func TestAMemoryUnlikeAllOthersDoesNotAnswerEverything(t *testing.T) {
	app, _ := start(t)
	for i := range 20 {
		remember(app, fmt.Sprintf("the nightly build passed %d", i))
	}
	remember(app, "green tea")
	settled(t, app)
	wantRecalled(t, app, "volcano")
}

func TestVectorsFollowTheirText(t *testing.T) {
	app, _ := start(t)
	remember(app, "tea")
	ref := remember(app, "car")
	settled(t, app)
	wantRecalled(t, app, "automobile", "car")
	apptest.Do(app, agent.UpdateMemory{MemoryRef: ref, Title: new("dog"), Content: new("dog")})
	wantRecalled(t, app, "automobile")
	wantRecalled(t, app, "dog", "dog")
	settled(t, app)
	wantRecalled(t, app, "puppy", "dog")
	apptest.Do(app, agent.DeleteMemory{MemoryRef: ref})
	wantRecalled(t, app, "puppy")
}

func TestAnEmptiedIndexDoesNotReuseItsVectors(t *testing.T) {
	app, _ := start(t)
	ref := remember(app, "car")
	settled(t, app)
	wantRecalled(t, app, "automobile", "car")
	apptest.Do(app, agent.DeleteMemory{MemoryRef: ref})
	remember(app, "dog")
	settled(t, app)
	wantRecalled(t, app, "automobile")
	wantRecalled(t, app, "puppy", "dog")
}

func TestMeaningKeepsToOwnersNamespacesAndFilters(t *testing.T) {
	app, endpoint := start(t)
	app.Apply(`servers: [{uniqueKey: team, tools: [{builtin: "web_*"}], access: [{group: eng, scopes: [web.write]}]}]`)
	for _, name := range []string{"alice", "bob"} {
		apptest.Do(app,
			account.CreateUser{Name: name, Password: "a long password", Role: model.Member, Groups: []string{"eng"}})
		apptest.Do(app, registry.CreateKey{
			ServerRef:     registry.ServerRef{Server: "team"},
			KeyDefinition: registry.KeyDefinition{User: name, Name: name, Secret: name},
		})
	}
	app.CallTool("team", "alice", "web_add_memory", `{"title":"car","content":"car","confirm":true}`)
	remember(app.In("other"), "dog elsewhere")
	settled(t, app)
	for _, c := range []struct {
		key, arguments string
		want           int64
	}{
		{"alice", `{"query":"automobile"}`, 1},
		{"alice", `{"query":"automobile","mem_type":"short"}`, 0},
		{"alice", `{"query":"puppy"}`, 0},
		{"bob", `{"query":"automobile"}`, 0},
	} {
		text, failed := app.CallTool("team", c.key, "web_search_memories", c.arguments)
		if failed || gjson.Get(text, "count").Int() != c.want {
			t.Errorf("%s %s found %s", c.key, c.arguments, text)
		}
	}
	wantRecalled(t, app, "automobile")
	wantRecalled(t, app.In("other"), "elsewhere", "dog elsewhere")
	if endpoint.TimesSent("elsewhere") > 0 {
		t.Error("a namespace without a model had its text sent")
	}
}

func TestTheSettingIsCheckedAppliedAndExported(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, agent.SaveModel{Model: new("talker")})
	for name, want := range map[string]string{"absent": "no AI model called", "talker": "purpose embedding"} {
		_, err := apptest.Try(app, meaning.SetSearch{SearchDefinition: model.SearchDefinition{Model: name}})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}
	endpoint := meaningtest.Start(t)
	addModel(app, "mini", endpoint.BaseURL)
	remember(app, "car")
	const file = `search: {model: mini, queryPrefix: "q: ", textPrefix: "t: ", minSimilarity: 0.99}`
	app.Apply(file)
	if again := app.Apply(file).Changes; again[0].Action != registry.Unchanged {
		t.Errorf("the second apply gave %+v", again)
	}
	settled(t, app)
	wantRecalled(t, app, "automobile")
	exported := apptest.Do(app, apply.Export{}).Config.Search
	if *exported != *apptest.Config(t, file).Search || endpoint.TimesSent("q: auto")+endpoint.TimesSent("t: car") != 2 {
		t.Errorf("exported %+v", exported)
	}
}
