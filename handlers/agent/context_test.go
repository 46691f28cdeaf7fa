package agent_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/agent/agenttest"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestWhatActivatesAnEntry(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for _, c := range []struct {
		entry, text string
		want        agent.Cause
	}{
		{`"keywords":"Dragon"`, "two DRAGONS", agent.CauseKeyword},
		{`"keywords":"api"`, "调用ＡＰＩ吗", agent.CauseKeyword},
		{`"keywords":"a.c"`, "abc", ""},
		{`"keywords":""`, "anything", ""},
		{`"always_on":true`, "", agent.CauseAlwaysOn},
		{`"always_on":true,"enabled":false`, "", ""},
		{`"keywords":"cat","enabled":false`, "cat", agent.CauseDisabled},
		{`"keywords":"Rose","case_sensitive":true`, "a rose", ""},
		{`"keywords":"cat","whole_words":true`, "concatenate", ""},
		{`"keywords":"cat","whole_words":true`, "cats and 一只cat吧", agent.CauseKeyword},
		{`"keywords":"王国","whole_words":true`, "这个王国很大", agent.CauseKeyword},
		{`"keywords":"a1,b2","match_mode":"all"`, "a1", agent.CauseMissingKeys},
		{`"keywords":"a1,b2","match_mode":"all"`, "b2 a1", agent.CauseKeyword},
		{`"keywords":"k","secondary_keys":"x,y"`, "k", agent.CauseSecondaryKeys},
		{`"keywords":"k","secondary_keys":"x,y"`, "k y", agent.CauseKeyword},
		{`"keywords":"k","secondary_keys":"x,y"`, "x y", ""},
		{`"keywords":"k","secondary_keys":"x,y","secondary_logic":"all"`, "k y", agent.CauseSecondaryKeys},
		{`"keywords":"k","secondary_keys":"x,y","secondary_logic":"all"`, "k x y", agent.CauseKeyword},
		{`"keywords":"k","secondary_keys":"x,y","secondary_logic":"none"`, "k y", agent.CauseSecondaryKeys},
		{`"keywords":"k","secondary_keys":"x,y","secondary_logic":"none"`, "k", agent.CauseKeyword},
		{`"keywords":"k","secondary_keys":"x,y","secondary_logic":"not_all"`, "k y", agent.CauseKeyword},
		{`"keywords":"k","secondary_keys":"x,y","secondary_logic":"not_all"`, "k x y", agent.CauseSecondaryKeys},
		{`"keywords":"k","secondary_logic":"not_all"`, "k", agent.CauseKeyword},
		{`"keywords":["/dra(gon|ke){1,2}/gi"]`, "a DRAKE", agent.CauseKeyword},
		{`"keywords":"/drake/"`, "a DRAKE", ""},
		{`"keywords":"/\\u732b/"`, "猫", agent.CauseKeyword},
		{`"keywords":"colou?r","use_regex":true`, "Color", agent.CauseKeyword},
		{`"keywords":"{{user}}"`, "dear user", agent.CauseKeyword},
		{`"keywords":"k","probability":0`, "k", agent.CauseChance},
	} {
		book := apptest.Do(app, agent.CreateWorldBook{Name: "b"}).BookRef
		call(t, app, "web_add_world_book_entry", `{"book_id":"`+book.BookID+`","content":"c",`+c.entry+`}`, `{}`)
		matches := apptest.Do(app, agent.MatchEntries{BookRef: book, Text: c.text})
		got := append(slices.Concat(matches.Active, matches.Blocked), agent.Activation{})[0]
		active := c.want == agent.CauseKeyword || c.want == agent.CauseAlwaysOn
		if got.Cause != c.want || active != (len(matches.Active) == 1) {
			t.Errorf("%s on %q: got %+v, want %q", c.entry, c.text, got.Why, c.want)
		}
	}
}

func TestContext(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ids := agenttest.IDs{}
	script(t, app, ids, [][3]string{
		{
			"web_create_character", `{"name":"Mimi","description":"{{Char}} guards <USER>.{{// a note}}",` +
				`"rules":["Purr, always"],"post_history_instructions":"Answer {{user}} briefly."}`,
			`{"character_id":"$mimi"}`,
		},
		{"web_create_character", `{"name":"Rex"}`, `{"character_id":"$rex"}`},
		{"web_create_session", `{"character_id":"$mimi","user_name":"Lin {{char}}"}`, `{"session_id":"$s"}`},
		{"web_create_world_book", `{"name":"global"}`, `{"book_id":"$global"}`},
		{"web_create_world_book", `{"name":"Mimi's","character_ids":"$mimi"}`, `{"book_id":"$own"}`},
		{"web_create_world_book", `{"name":"Rex's","character_ids":"$rex"}`, `{"book_id":"$other"}`},
		{"web_create_world_book", `{"name":"off","enabled":false}`, `{"book_id":"$off"}`},
		{
			"web_add_world_book_entry",
			`{"book_id":"$global","content":"It is winter.","always_on":true,"position":"before_char"}`, `{}`,
		},
		{
			"web_add_world_book_entry", `{"book_id":"$own","name":"Harbour","content":"@@depth 4\n{{char}} was ` +
				`born here.","keywords":"harbour"}`, `{}`,
		},
		{
			"web_add_world_book_entry",
			`{"book_id":"$own","name":"Tower","content":"It leans.","keywords":"tower","priority":1}`, `{}`,
		},
		{"web_add_world_book_entry", `{"book_id":"$other","content":"no","always_on":true}`, `{}`},
		{"web_add_world_book_entry", `{"book_id":"$off","content":"no","always_on":true}`, `{}`},
		{"web_add_memory", `{"title":"Allergy","content":"Lin cannot eat shrimp.","target_id":"$s"}`, `{}`},
		{
			"web_add_memory", `{"title":"Name","content":"Call them Captain.","target_id":"qq-1","priority":"high"}`,
			`{}`,
		},
		{"web_add_memory", `{"title":"no","content":"shrimp","target_id":"qq-2","priority":"high"}`, `{}`},
		{"web_add_memory", `{"title":"no","content":"shrimp","character_name":"Rex"}`, `{}`},
		{"web_add_memory", `{"title":"no","content":"Please tell them about it. 你好"}`, `{}`},
		{"web_add_knowledge", `{"title":"Menu","content":"Shrimp costs {{user}} 3 coins."}`, `{}`},
		{"web_add_knowledge", `{"title":"no","content":"The trains are late."}`, `{}`},
		{"web_send_message", `{"session_id":"$s","content":"I see the tower."}`, `{}`},
		{
			"web_send_message", `{"session_id":"$s","content":"Please, any shrimps in the harbour?"}`,
			`{"message_id":"$asked"}`,
		},
	}...)
	want := strings.ReplaceAll(`It is winter.

You are Mimi, talking with Lin {{char}}. Stay in character.

## About Mimi
Mimi guards Lin {{char}}.

## Rules
- Purr, always

## World

### Tower
It leans.

### Harbour
Mimi was born here.

## Memories

### Name (TODAY)
Call them Captain.

### Allergy (TODAY)
Lin cannot eat shrimp.

## Knowledge

### Menu
Shrimp costs {{user}} 3 coins.`, "TODAY", time.Now().UTC().Format(time.DateOnly))
	for _, message := range []string{"", "Please, any shrimps in the harbour?"} {
		got := apptest.Do(app, agent.BuildContext{SessionID: ids["s"], TargetID: "qq-1", Message: message})
		if got.Prompt != want || got.PostHistoryInstructions != "Answer Lin {{char}} briefly." {
			t.Errorf("got %q, after\n%s", got.PostHistoryInstructions, got.Prompt)
		}
	}
	script(t, app, ids, [][3]string{
		{"web_build_context", `{"session_id":"$s","max_passages":0}`, `{"pieces":[{"reason":"it is always on"},{},{},{},
			{"reason":"recent messages mention “tower”"},{"reason":"the message mentions “harbour”"},{"reason":"the message also mentions “shrimps”"},{}]}`},
		{
			"web_build_context", `{"session_id":"$s","before":"$asked"}`,
			`{"pieces":[{},{},{},{},{"title":"Tower","cause":"keyword"},{}]}`,
		},
		{"web_build_context", `{"session_id":"$s","message":"Tell me more","max_passages":0,"scan_depth":1}`,
			`{"pieces":[{},{},{},{},{"title":"Harbour"},{"reason":"recent messages also mention “shrimps”"},{}]}`},
		{"web_build_context", `{"message":"你好！"}`, `{"prompt":"It is winter."}`},
		{"web_build_context", `{"character_id":"nobody"}`, `not_found: character "nobody"`},
	}...)
}

func TestALongDocumentGivesItsBestPassage(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	filler := strings.Repeat("今天的天气没有变化。", 400)
	apptest.Do(app, agent.AddKnowledge{Title: "日志", Content: filler + "灯塔的钥匙在花盆下面。" + filler})
	hit := apptest.Do(app, agent.SearchKnowledge{Search: agent.Search{Query: "钥匙"}}).Results[0]
	read := apptest.Do(app, agent.GetKnowledge{
		DocumentRef: agent.DocumentRef{DocID: hit.DocID}, Offset: hit.Offset, Limit: 400,
	})
	built := apptest.Do(app, agent.BuildContext{Message: "灯塔的钥匙在哪里？"})
	for _, text := range []string{hit.Preview, read.Document.Content, built.Prompt} {
		if !strings.Contains(text, "花盆下面") || utf8.RuneCountInString(text) > 450 {
			t.Errorf("got %s", text)
		}
	}
}

// Whatever the sizes, the budget holds, no entry loses to a lesser one that is no smaller, and every
// piece is accounted for.
func TestContextKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	random := rand.New(rand.NewPCG(3, 4))
	text := func(most int) *string { return new(strings.Repeat("Cats nap. 猫在睡觉，", 1+random.IntN(most))) }
	card := apptest.Do(app, agent.CreateCharacter{Name: "Mimi", CardFields: agent.CardFields{
		Description: new(strings.Repeat(*text(1), 300)), Personality: text(30), ExampleDialogue: text(30),
		PostHistoryInstructions: text(5), Rules: agent.List{"Never bite"},
	}})
	book := apptest.Do(app, agent.CreateWorldBook{Name: "b"})
	priorities := map[string]int{}
	for i, priority := range random.Perm(8) {
		entry := apptest.Do(app, agent.AddEntry{
			BookRef: book.BookRef, Content: *text(25), Priority: &priority,
			EntryFields: agent.EntryFields{Keywords: agent.List{"cat"}},
		})
		priorities[entry.EntryID] = priority
		if i < 3 {
			apptest.Do(app, agent.AddMemory{Title: fmt.Sprint("memory ", i), Content: *text(10)})
			apptest.Do(app, agent.AddKnowledge{Title: fmt.Sprint("document ", i), Content: *text(60)})
		}
	}
	const candidates = 6 + 8 + 3 + 3
	for budget := 100; budget < 14000; budget += 1 + random.IntN(budget/6) {
		got := apptest.Do(app, agent.BuildContext{CharacterID: card.CharacterID, Message: "cats", MaxChars: budget})
		used := utf8.RuneCountInString(got.Prompt + got.PostHistoryInstructions)
		if used > budget || used != got.UsedChars || len(got.Pieces)+got.OmittedCount != candidates {
			t.Fatalf("budget %d: %d used, %d reported, %d pieces and %d omitted", budget, used, got.UsedChars,
				len(got.Pieces), got.OmittedCount)
		}
		if budget > 1500 && (!strings.Contains(got.Prompt, "Never bite") || strings.Count(got.Prompt, "\n## ") < 6 ||
			used < min(budget*3/4, 7000)) {
			t.Errorf("budget %d: a kind is missing, or only %d were used:\n%s", budget, used, got.Prompt)
		}
		for _, lost := range got.Omitted {
			for _, won := range got.Pieces {
				if lost.Kind == agent.KindLore && won.Kind == agent.KindLore &&
					priorities[lost.ID] < priorities[won.ID] && lost.Chars <= won.Chars {
					t.Errorf("budget %d: priority %d lost to %d", budget, priorities[lost.ID], priorities[won.ID])
				}
			}
		}
	}
}
