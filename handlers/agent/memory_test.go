package agent_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/agent/agenttest"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestAMemoryIsReplaced(t *testing.T) {
	t.Parallel()
	const berlin = `{"title":"Home","content":"Lin lives in Berlin","target_id":"lin","priority":"high"}`
	script(t, apptest.Start(t), agenttest.IDs{}, [][3]string{
		{"web_add_memory", `{"title":"Tea","content":"Oolong, no sugar"}`, `{"similar":[]}`},
		{"web_add_memory", berlin, `{"memory_id":"$first","similar":[]}`},
		{"web_add_memory", berlin, `{"memory_id":"$second","similar":[{"id":"$first","updated_at":"TIME"}]}`},
		{"web_search_memories", `{"query":"home"}`, `{"results":[{"id":"$second","repeats":["$first"]}]}`},
		{"web_search_memories", `{"query":"home","include_repeats":true}`, `{"count":2}`},
		{"web_build_context", `{"message":"home","target_id":"lin"}`, `{"pieces":[{"id":"$second"}]}`},
		{"web_add_memory", `{"title":"Home","content":"x","replaces":"nothing"}`, `not_found: memory "nothing"`},
		{
			"web_add_memory", `{"title":"Home","content":"Lin moved to Lisbon in December","replaces":"$second"}`,
			`{"memory_id":"$lisbon","similar":[]}`,
		},
		{"web_add_memory", `{"title":"Home","content":"x","replaces":"$first"}`, `conflict: already replaced`},
		{"web_update_memory", `{"memory_id":"$first","mem_type":"short"}`, `{}`},
		{"web_search_memories", `{"query":"home"}`, `{"results":[{"id":"$lisbon","target_id":"lin","priority":"high"}]}`},
		{"web_build_context", `{"message":"Berlin","target_id":"lin"}`, `{"pieces":[{"id":"$lisbon"}]}`},
		{"web_list_memories", `{"limit":1}`, `{"total":2}`},
		{
			"web_list_memories", `{"target_id":"lin","include_expired":true}`,
			`{"memories":[{"replaced_by":"$lisbon"},{"replaced_by":"$lisbon","expires_at":"TIME"},{}]}`,
		},
		{"web_delete_memory", `{"memory_id":"$lisbon"}`, `{}`},
		{"web_search_memories", `{"query":"home"}`, `{"count":0}`},
		{"web_update_memory", `{"memory_id":"$second","restore":true}`, `{}`},
		{"web_search_memories", `{"query":"home"}`, `{"results":[{"id":"$second"}]}`},
		{"web_search_memories", `{"query":"home tea","target_id":"lin"}`, `{"count":1}`},
		{"web_search_memories", `{"query":"home tea","target_id":"lin","include_general":true}`, `{"count":2}`},
		{"web_search_memories", `{"query":"home tea","target_id":"bo","include_general":true}`, `{"count":1}`},
	}...)
}

func TestRepeatsLeaveRoomAndTheNewerComesFirst(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	add := func(title, content string) { apptest.Do(app, agent.AddMemory{Title: title, Content: content}) }
	add("Ann", "Writes C")
	add("Ann", "Writes C++")
	add("Bob", "Writes C")
	for i := range 30 {
		add("Editor", "Writes in  Vim"+strings.Repeat(".", i%2))
	}
	add("Deploys", "We deploy on Fridays")
	add("Deploys", "We deploy on Mondays now")
	for query, want := range map[string]string{
		"writes vim":        "[Writes in  Vim. Writes C Writes C++ Writes C]",
		"deploy":            "[We deploy on Mondays now We deploy on Fridays]",
		"deploy on Fridays": "[We deploy on Fridays We deploy on Mondays now]",
	} {
		var got []string
		for _, hit := range apptest.Do(app, agent.SearchMemories{Search: agent.Search{Query: query}}).Results {
			got = append(got, hit.Content)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %q", query, got)
		}
	}
}

func TestAContextDoesNotTellTheOlderFactAlone(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for range 5 {
		apptest.Do(app, agent.AddMemory{Title: "Tea", Content: "The user likes tea"})
	}
	apptest.Do(app, agent.AddMemory{Title: "Home", Content: "The user lives in Berlin"})
	time.Sleep(2 * time.Millisecond)
	apptest.Do(app, agent.AddMemory{Title: "Home", Content: "The user moved to Lisbon"})
	prompt := apptest.Do(app, agent.BuildContext{Message: "Where does the user live?"}).Prompt
	if !strings.Contains(prompt, "Lisbon") || strings.Contains(prompt, "tea") {
		t.Errorf("got %s", prompt)
	}
}

func TestReplacingKeepsToOwners(t *testing.T) {
	t.Parallel()
	x := startTeam(t)
	const fact = `"title":"Desk","content":"The desk is by the window"`
	x.ids["ours"] = x.ok("robot", "web_add_memory", `{`+fact+`}`).Get("memory_id").Str
	x.ids["hers"] = x.ok("alice", "web_add_memory", `{`+fact+`}`).Get("memory_id").Str
	similar := x.ok("bob", "web_add_memory", `{`+fact+`}`).Get("similar.#.id").Raw
	if similar != `["`+x.ids["ours"]+`"]` {
		t.Errorf("bob was shown %s", similar)
	}
	for id, want := range map[string]string{"$hers": "not_found", "$ours": "shared: true"} {
		arguments := x.fill("web_add_memory", `{"title":"Desk","content":"moved","replaces":"`+id+`"}`)
		text, failed := x.CallTool("team", "bob", "web_add_memory", arguments)
		if !failed || !strings.Contains(text, want) {
			t.Errorf("replacing %s: %s", id, text)
		}
	}
	x.ok("alice", "web_add_memory", `{"title":"Desk","content":"Mine is upstairs","replaces":"$hers"}`)
	for who, want := range map[string]int64{"robot": 1, "bob": 2, "alice": 2} {
		found := x.ok(who, "web_search_memories", `{"query":"desk","include_repeats":true}`)
		if found.Get("count").Int() != want {
			t.Errorf("%s found %s", who, found.Raw)
		}
	}
}
