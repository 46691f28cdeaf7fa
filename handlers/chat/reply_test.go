package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/chat"
)

const marked = `{"cut_short":true}`

func TestAReplyIsWrittenFromTheBuiltContext(t *testing.T) {
	f := start(t, agent.CreateSession{})
	card := apptest.Do(f.App, agent.CreateCharacter{Name: "Mimi", CardFields: agent.CardFields{
		FirstMessage: new("Purr."), PostHistoryInstructions: new("Be brief."),
	}})
	apptest.Do(f.App, agent.AddMemory{Title: "Tuna", Content: "The tuna is on the top shelf"})
	f.chat = apptest.Do(f.App, agent.CreateSession{CharacterID: card.CharacterID}).SessionRef
	apptest.Do(f.App, agent.SendMessage{SessionRef: f.chat, Content: "Where is the tuna?"})
	built := apptest.Do(f.App, agent.BuildContext{SessionID: f.chat.SessionID})

	f.Expect(modeltest.Says(30, 4, "Up ", "there."), func(s stream) { s.Say("Yes.").Finish("stop") })
	turn := f.say("")
	f.want(turn, model.ReplyDone, "Up there.")
	f.wantSent(fmt.Sprintf("system: %.40s | user: [The chat begins.] | assistant: Purr. | ", built.Prompt) +
		"user: Where is the tuna?\n\nBe brief.")
	if f.Last().Messages[0].Content != built.Prompt || !strings.Contains(fmt.Sprint(turn.Reply.Sources), "top shelf") {
		t.Errorf("sent %s, from %+v", f.Last().Body, turn.Reply.Sources)
	}
	_, err := apptest.Try(f.App, chat.Reply{SessionRef: f.chat, Content: " "})
	apptest.WantCode(t, err, model.InvalidInput, "content")
	f.say("Sure?")
	f.wantStored("Purr. | Where is the tuna? | Up there. | Sure? | Yes.")
	f.wantUsage("tabby", 2, 1, 30, 4)
	hits := apptest.Do(f.App, agent.SearchMessages{Search: agent.Search{Query: "yes"}})
	if hits.Count != 1 {
		t.Errorf("the reply is not found: %+v", hits)
	}
}

func TestTheNextModelAnswersOnlyBeforeTheFirstToken(t *testing.T) {
	f := start(t, agent.CreateSession{})
	first := modeltest.Start(t)
	f.addModel("locked", first, "sk-wrong-key", 1)
	f.addModel("flaky", first, modeltest.Key, 2)
	for _, failure := range []modeltest.Answer{
		modeltest.Refuses(500, "down"), modeltest.Refuses(429, "slow down", "Retry-After", "3600"), modeltest.Refuses(429, "no quota"),
		func(s stream) { s.Raw(`data: {"error":{"message":"no memory"}}`) }, modeltest.Says(7, 0),
	} {
		first.Expect(failure)
		f.Expect(modeltest.Says(1, 1, "Here."))
		turn := f.say("Anyone?")
		f.want(turn, model.ReplyDone, "Here.")
		told := fmt.Sprint(turn.Reply.Failures)
		if len(turn.Reply.Failures) != 2 || !strings.Contains(told, "Incorrect API key") ||
			strings.Contains(told, "sk-wrong") {
			t.Errorf("the failures are %s", told)
		}
	}
	first.Expect(func(s stream) { s.Say("Half").Raw(`data: {"error":{"message":"no memory"}}`) })
	f.want(f.say("And?"), model.ReplyFailed, "Half")
	first.Expect(
		modeltest.Refuses(429, "slow down", "Retry-After", "1"),
		func(s stream) { s.Say("Long").End("length", 2, 3) },
	)
	f.want(f.say("Again"), model.ReplyTooLong, "Long")
	f.wantUsage("locked", 0, 0, 0, 0)
	f.wantUsage("flaky", 4, 2, 9, 3)
	f.wantUsage("tabby", 5, 0, 5, 5)
}

func TestThePersonsMessageOutlivesEveryFailure(t *testing.T) {
	f := start(t, agent.CreateSession{})
	limited := modeltest.Refuses(429, "slow down", "Retry-After", "0")
	f.Expect(limited, limited, limited, modeltest.Says(1, 1, "At last."))
	f.want(f.say("One"), model.ReplyFailed, "")
	f.want(f.say("Two"), model.ReplyDone, "At last.")
	f.wantSent("user: One\n\nTwo")

	id := apptest.Do(f.App, agent.ListModels{}).Models[0].ID
	apptest.Do(f.App, agent.SaveModel{ModelID: id, Enabled: new(false)})
	written := apptest.Do(f.App, chat.Reply{SessionRef: f.chat, Content: "Three"})
	if !strings.Contains(written.Problem, "no chat model") {
		t.Errorf("with no model: %+v", written)
	}
	f.wantStored("One | Two | At last. | Three")
}

func TestHistoryShrinksUntilItFits(t *testing.T) {
	f := start(t, agent.CreateSession{})
	for i, role := range []model.MessageRole{"user", "assistant", "user", "assistant"} {
		apptest.Do(
			f.App,
			agent.SendMessage{SessionRef: f.chat, Role: role, Content: strings.Repeat(fmt.Sprint(i), 10_000)},
		)
	}
	f.Expect(
		modeltest.Says(1, 1, "Ok"),
		modeltest.Refuses(400, "This model's maximum context length is 8192 tokens."),
		modeltest.Says(1, 1, "Ok"),
	)
	sent := f.say("Go").Reply.History
	if sent != 4 {
		t.Errorf("%d messages were sent", sent)
	}
	f.want(f.say("On"), model.ReplyDone, "Ok")
	f.wantSent("user: [The chat begins.] | assistant: " + strings.Repeat("3", 40) +
		" | user: Go | assistant: Ok | user: On")
}

func TestRegeneratingKeepsTheOldReplyUntilTheNewIsDone(t *testing.T) {
	f := start(t, agent.CreateSession{})
	f.Expect(
		modeltest.Says(1, 1, "First"),
		modeltest.Refuses(500, "down"),
		func(s stream) { s.Say("Sec") },
		modeltest.Says(1, 1, "Third"),
	)
	first := f.say("Hi")
	again := func(turn model.Turn) model.Turn {
		return apptest.Do(f.App, chat.Regenerate{MessageRef: f.ref(turn)}).Turn
	}
	second := again(again(first))
	f.wantStored("Hi | First | Sec" + marked)
	_, err := apptest.Try(f.App, chat.Regenerate{MessageRef: f.ref(first)})
	apptest.WantCode(t, err, model.Conflict, "last reply")
	again(second)
	f.wantSent("user: Hi")
	f.wantStored("Hi | Third")
	f.wantUsage("tabby", 3, 1, 2, 2)
}

func saysHalf(s stream) { s.Say("Half").Hold(nil) }

func TestAnyNodeFollowsAndStopsAReply(t *testing.T) {
	f := start(t, agent.CreateSession{})
	for _, node := range []*apptest.App{f.App, f.otherNode()} {
		f.Expect(saysHalf)
		turn := f.startSaying("Hi", node)
		f.want(turn, model.ReplyWriting, "Half")
		_, err := apptest.Try(node, chat.Reply{SessionRef: f.chat, Content: "Hurry"})
		apptest.WantCode(t, err, model.Conflict, "still being written")
		_, err = apptest.Try(node.In("other"), chat.GetTurn{MessageRef: f.ref(turn)})
		apptest.WantCode(t, err, model.NotFound, "session")
		f.want(apptest.Do(node, chat.Stop{MessageRef: f.ref(turn)}).Turn, model.ReplyStopped, "Half")
	}
	f.wantStored("Hi | Half" + marked + " | Hi | Half" + marked)
	f.wantUsage("tabby", 2, 2, 0, 0)
}

func TestDeletingTheChatEndsItsReply(t *testing.T) {
	f := start(t, agent.CreateSession{})
	gone := make(chan struct{})
	f.Expect(func(s stream) { saysHalf(s); close(gone) })
	f.startSaying("Hi", f.App)
	apptest.Do(f.App, agent.DeleteSession{SessionRef: f.chat})
	<-gone
}

func TestAShutdownOrACrashLeavesWhatArrived(t *testing.T) {
	f := start(t, agent.CreateSession{})
	survivor := f.otherNode()
	f.Expect(saysHalf, modeltest.Says(1, 1, "Back."))
	turn := f.startSaying("Hi", survivor)
	apptest.Check(t, f.Close())
	f.App = survivor
	f.want(apptest.Do(f.App, chat.GetTurn{MessageRef: f.ref(turn)}).Turn, model.ReplyInterrupted, "Half")

	// A crash leaves the record as it was last stored, growing older.
	turn.Reply.AliveAt = turn.Reply.AliveAt.AddDays(-1)
	apptest.Check(t, f.Store.Write(t.Context(), func(tx *db.Tx) error {
		session, _ := tx.Session("", f.chat.SessionID)
		return tx.SaveReply(&session, &turn)
	}))
	f.want(apptest.Do(f.App, chat.GetTranscript{SessionRef: f.chat}).Turns[1], model.ReplyInterrupted, "Half")
	f.say("Hello?")
	f.wantStored("Hi | Half" + marked + " | Hello? | Back.")
}

func TestAModelIsTriedWithoutSendingItsKeyElsewhere(t *testing.T) {
	f := start(t, agent.CreateSession{})
	other := modeltest.Start(t)
	saved := chat.Settings{ModelID: apptest.Do(f.App, agent.ListModels{}).Models[0].ID, APIKey: new(model.Masked)}
	f.Expect(modeltest.Says(9, 2, "OK"))
	apptest.Do(f.App, chat.TestModel{Settings: saved})
	f.wantUsage("tabby", 1, 0, 9, 2)
	saved.BaseURL = &other.URL
	_, err := apptest.Try(f.App, chat.ListEndpointModels{Settings: saved})
	apptest.WantCode(t, err, model.InvalidInput, "another host")
}
