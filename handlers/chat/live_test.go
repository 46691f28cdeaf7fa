package chat_test

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
)

// TestLiveEndpoint is run by hand, since a real model is slow. Give llama.cpp a context of 512 tokens.
func TestLiveEndpoint(t *testing.T) {
	address := os.Getenv("CATFLAP_CHAT_URL")
	if address == "" {
		t.Skip("CATFLAP_CHAT_URL names no real endpoint")
	}
	f := start(t, agent.CreateSession{SystemPrompt: "You are a cat.", FirstMessage: "Welcome home."})
	apptest.Do(f.App, agent.SaveModel{
		Model: new("live"), BaseURL: &address, Priority: new(1),
		ModelParameters: parameters{MaxTokens: new(6), ExtraBody: jsontext.Value(`{"top_k":1,"ignore_eos":true}`)},
	})
	wantAnswer := func(turn model.Turn) model.Turn {
		t.Helper()
		if !turn.Is(model.ReplyDone, model.ReplyTooLong) || turn.Content == "" || turn.Reply.Usage().InputTokens == 0 {
			t.Fatalf("got %q, %+v", turn.Content, turn.Reply)
		}
		t.Logf("%s from %d tokens: %q", turn.Reply.State, turn.Reply.Usage().InputTokens, turn.Content)
		return turn
	}
	first := wantAnswer(f.say("What is the capital of France?"))
	if wantAnswer(f.regenerate(first)).Content != first.Content {
		t.Error("top_k had no effect")
	}

	apptest.Do(f.App, agent.SendMessage{SessionRef: f.chat, Content: strings.Repeat("The cat naps. ", 200)})
	apptest.Do(f.App, agent.SendMessage{SessionRef: f.chat, Content: "So it does.", Role: model.FromAssistant})
	wantAnswer(f.say("Say hello."))
}
