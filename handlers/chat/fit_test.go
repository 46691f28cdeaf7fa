package chat_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
)

// startLong is a chat of 20 messages with a card of 14,400 characters, and five unnamed entries that "wine" activates.
func startLong(t *testing.T) *fixture {
	f := start(t, agent.CreateSession{})
	fields := agent.CardFields{Description: new(strings.Repeat("举杯邀明月。", 2400)), Personality: new("Bold.")}
	card := apptest.Do(f.App, agent.CreateCharacter{Name: "李白", CardFields: fields})
	apptest.Do(f.App, agent.UpdateSession{SessionRef: f.chat, CharacterID: &card.CharacterID})
	book := apptest.Do(f.App, agent.CreateWorldBook{Name: "Tang"}).BookRef
	for i := range 5 {
		apptest.Do(f.App, agent.AddEntry{
			BookRef: book, Content: strings.Repeat("对影成三人。", 60),
			EntryFields: agent.EntryFields{Keywords: agent.List{"wine", fmt.Sprint("cup", i)}},
		})
	}
	for range 20 {
		apptest.Do(f.App, agent.SendMessage{SessionRef: f.chat, Content: strings.Repeat("花间一壶酒。", 30)})
	}
	return f
}

func (f *fixture) setContextSize(tokens int) {
	change := agent.SaveModel{ModelID: apptest.Do(f.App, agent.ListModels{}).Models[0].ID}
	change.ContextSize = &tokens
	apptest.Do(f.App, change)
}

// sentCharacters is about the tokens of the latest request, whose text is Chinese.
func (f *fixture) sentCharacters() (count int) {
	for _, m := range f.Last().Messages {
		count += len([]rune(m.Content))
	}
	return count
}

func isCut(source model.Source) bool { return source.Cut }

func TestAPromptFitsTheContextSizeAndSaysWhatWasLeftOut(t *testing.T) {
	f := startLong(t)
	for _, size := range []int{0, 2048, 4096, 8192, 128_000} {
		f.setContextSize(size)
		f.Expect(modeltest.Says(1, 1, "Yes."))
		reply := f.say("More wine?").Reply
		tight := size > 0 && size < 128_000
		sent := f.sentCharacters()
		if tight && (sent > size*3/4 || sent < size/3) {
			t.Errorf("%d characters were sent to a model of %d tokens", sent, size)
		}
		if slices.ContainsFunc(reply.Sources, isCut) != tight || reply.HistoryCut != tight ||
			(reply.LeftOutCount > 0) != tight || len(reply.Sources)+len(reply.LeftOut) != 8 {
			t.Errorf("with %d tokens the reply says %+v", size, reply)
		}
		if !strings.Contains(f.Last().Messages[0].Content, "Bold.") || reply.Sources[3].Title != "wine, cup0" {
			t.Errorf("with %d tokens the sources are %+v", size, reply.Sources)
		}
	}
}

func TestAMessageThatCannotFitGoesToALargerModel(t *testing.T) {
	f := start(t, agent.CreateSession{})
	f.setContextSize(2048)
	f.addModel("large", f.Endpoint, modeltest.Key, 20)
	f.Expect(modeltest.Says(1, 1, "Yes."))
	reply := f.say(strings.Repeat("长", 3000)).Reply
	if reply.LastStep().Model != "large" || !strings.Contains(reply.Failures[0].Reason, "context size of 2048") {
		t.Errorf("the reply is %+v", reply)
	}
}

func TestARefusedPromptIsShortenedCardAndAll(t *testing.T) {
	f := startLong(t)
	tooLong := modeltest.Refuses(400, "This model's maximum context length is 8192 tokens.")
	f.Expect(tooLong, tooLong, modeltest.Says(1, 1, "Yes."))
	turn := f.say("More wine?")
	f.want(turn, model.ReplyDone, "Yes.")
	if f.sentCharacters() > 6000 || !slices.ContainsFunc(turn.Reply.Sources, isCut) {
		t.Errorf("%d characters were sent, from %+v", f.sentCharacters(), turn.Reply.Sources)
	}
}

func TestToolsThatAloneDoNotFitAreBlamed(t *testing.T) {
	f := start(t, agentChat)
	f.setParameters(parameters{ContextSize: new(4096)})
	turn := f.order("nekobot", "Hi")
	f.want(turn, model.ReplyFailed, "")
	if !strings.Contains(fmt.Sprint(turn.Reply.Failures), "choose a server with fewer") {
		t.Errorf("the reason is %v", turn.Reply.Failures)
	}
	f.setParameters(parameters{ContextSize: new(32_000)}) // As the guide advises.
	f.Expect(saysYes)
	f.want(f.order("nekobot", "Hi"), model.ReplyDone, "Yes.")
}
