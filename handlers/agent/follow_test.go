package agent_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestAChatFollowsItsCard(t *testing.T) {
	t.Parallel()
	x := startTeam(t)
	x.ids["poet"] = x.ok("robot", "web_create_character", `{"name":"李白","scenario":"长安"}`).Get("character_id").Str
	x.ok("robot", "web_update_character", `{"character_id":"$card","system_prompt":"Purr.","scenario":"A roof"}`)
	for _, step := range []struct{ tool, arguments, want string }{
		{"web_update_session", `{"session_id":"$chat","archived":true}`, "Mimi|Purr.|A roof"},
		{"web_update_character", `{"character_id":"$card","name":"Momo","system_prompt":"Hiss."}`, "Momo|Hiss.|A roof"},
		{"web_update_session", `{"session_id":"$chat","scenario":"A boat"}`, "Momo|Hiss.|A boat"},
		{"web_update_character", `{"character_id":"$card","scenario":"A barn"}`, "Momo|Hiss.|A boat"},
		// A client may send back what it read.
		{"web_update_session", `{"session_id":"$chat","character_id":"$poet","system_prompt":"Hiss."}`, "李白||A boat"},
		{"web_update_session", `{"session_id":"$chat","scenario":""}`, "李白||长安"},
		{"web_delete_character", `{"character_id":"$poet"}`, "李白||"},
		{"web_update_session", `{"session_id":"$chat","character_id":"$card"}`, "Momo|Hiss.|A barn"},
	} {
		x.ok("alice", step.tool, step.arguments)
		prompt := x.ok("alice", "web_build_context", `{"session_id":"$chat"}`).Get("prompt").Str
		want := strings.Split(step.want, "|")
		x.want("alice", "web_list_sessions", `{}`, "sessions.0.sender_name", want[0])
		for i, field := range []string{"sender_name", "system_prompt", "scenario"} {
			x.want("alice", "web_get_session", `{"session_id":"$chat"}`, "session."+field, want[i])
		}
		if !strings.Contains(prompt, want[1]) || !strings.Contains(prompt, want[2]) {
			t.Errorf("after %s the prompt is %q", step.arguments, prompt)
		}
	}
}

func TestARenamedCharacterKeepsHerMemories(t *testing.T) {
	t.Parallel()
	x := startTeam(t)
	x.ok("robot", "web_add_memory", `{"title":"Pet","content":"a zebra foal","character_name":"Mimi ","target_id":" "}`)
	x.ok("robot", "web_create_character", `{"name":"Rex"}`)
	x.ok("robot", "web_add_memory", `{"title":"Foe","content":"a zebra kicked","character_name":"Rex"}`)
	// While she borrows Rex's name she recalls what he does, and their memories are not mixed.
	for _, step := range [][2]string{{"Momo", "2"}, {"Rex", "1"}, {"Momo", "2"}, {"Mia ", "2"}} {
		x.ok("robot", "web_update_character", `{"character_id":"$card","name":"`+step[0]+`"}`)
		x.want("alice", "web_build_context", `{"session_id":"$chat","target_id":"lin","message":"zebra"}`,
			`pieces.#(kind=="memory")#|#`, step[1])
		x.want("alice", "web_search_memories", `{"query":"zebra","character_name":"`+step[0]+`"}`, "count", step[1])
	}
	x.want("bob", "web_search_memories", `{"query":"zebra","character_name":"Mia"}`, "count", "1")
}

func TestAChatOpensWithTheChosenGreeting(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	card := apptest.Do(app, agent.CreateCharacter{Name: "李白", CardFields: agent.CardFields{
		FirstMessage: new("{{user}}，请坐。"), AlternateGreetings: []string{"{{char}}在此{{// 醉了}}。"},
	}})
	for greeting, want := range []string{"用户，请坐。", "李白在此。"} {
		chat := apptest.Do(app, agent.CreateSession{CharacterID: card.CharacterID, Greeting: greeting})
		got := apptest.Do(app, agent.GetMessages{SessionRef: chat.SessionRef}).Messages[0].Content
		if got != want {
			t.Errorf("greeting %d is %q, want %q", greeting, got, want)
		}
	}
	_, err := apptest.Try(app, agent.CreateSession{CharacterID: card.CharacterID, Greeting: 2})
	if err == nil || model.CodeOf(err) == model.InternalError || apptest.Do(app, agent.ListSessions{}).Total != 2 {
		t.Errorf("a greeting that the card lacks gave %v", err)
	}
}
