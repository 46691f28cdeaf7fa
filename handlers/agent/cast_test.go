package agent_test

import (
	"strings"
	"testing"
)

func TestAPromptMayRepeatTheCardsFields(t *testing.T) {
	t.Parallel()
	x := startTeam(t)
	x.ok("robot", "web_update_character", `{"character_id":"$card","description":"{{char}} is a cat",
		"personality":"shy","scenario":"A roof","system_prompt":"{{description}}, {{personality}}. {{scenario}}."}`)
	x.ok("alice", "web_update_session", `{"session_id":"$chat","scenario":"A boat"}`)
	prompt := x.ok("alice", "web_build_context", `{"session_id":"$chat"}`).Get("prompt").Str
	if !strings.Contains(prompt, "Mimi is a cat, shy. A boat.") {
		t.Errorf("the prompt is %q", prompt)
	}
}
