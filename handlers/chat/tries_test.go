package chat_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/chat"
)

func (f *fixture) regenerate(turn model.Turn) model.Turn {
	f.t.Helper()
	options := chat.ReplyOptions{Server: turn.Reply.Server}
	return apptest.Do(f.App, chat.Regenerate{MessageRef: f.ref(turn), ReplyOptions: options}).Turn
}

func TestRegeneratingKeepsAnApprovedWrite(t *testing.T) {
	f := start(t, agentChat)
	f.Expect(wantsToNote, wantsToNote, modeltest.Says(1, 1, "One noted."))
	turn := apptest.Do(f.App, f.decision(f.order("nekobot", "Note it"), true)).Turn
	turn = apptest.Do(f.App, f.decision(turn, false)).Turn

	f.Expect(modeltest.Refuses(500, "down"), modeltest.Says(1, 1, "Noted."))
	f.regenerate(f.regenerate(turn))
	f.wantStored("Note it | Noted.")
	f.wantMemories(1)
	f.wantInBody("messages.#.role", `["user","assistant","tool"]`)
	steps := apptest.Do(f.App, chat.GetTranscript{SessionRef: f.chat}).Latest.Reply.Steps
	if len(steps) != 2 || steps[0].Calls[0].State != model.UseDone || steps[0].Calls[0].DecidedBy == "" {
		t.Errorf("the steps are %+v", steps)
	}
}

func TestRegeneratingDoesNotMakeACallThatWasLeftWaiting(t *testing.T) {
	f := start(t, agentChat)
	f.Expect(func(s stream) {
		s.Call(0, "a", "web_add_memory").Arguments(0, `{"title":"a","content":"a"}`)
		s.Call(1, "b", "web_add_memory").Arguments(1, `{"title":"b","content":"b"}`).End("tool_calls", 1, 1)
	}, saysYes)
	waiting := apptest.Do(f.App, f.decision(f.order("nekobot", "Note both"), true)).Turn
	f.want(f.regenerate(waiting), model.ReplyDone, "Yes.")
	f.wantInBody("messages.1.tool_calls.#.id", `["a"]`)
	f.wantMemories(1)
}

func TestTriesThatEndAtTheTokenLimitDoNotPileUp(t *testing.T) {
	f := start(t, agent.CreateSession{})
	f.Expect(modeltest.Says(1, 1, "Whole"))
	turn := f.say("Hi")
	for _, text := range []string{"One", "Two", "Three"} {
		f.Expect(func(s stream) { s.Say(text).End("length", 1, 1) })
		turn = f.regenerate(turn)
	}
	f.wantStored("Hi | Whole | Three" + marked)
	f.Expect(saysYes)
	f.say("Go on")
	f.wantSent("user: Hi | assistant: Three | user: Go on")
}
