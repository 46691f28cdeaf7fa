package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/chat"
)

type stream = *modeltest.Stream

// fixture is a chat, with one model at a scripted endpoint.
type fixture struct {
	*apptest.App
	*modeltest.Endpoint
	t    *testing.T
	chat agent.SessionRef
}

func start(t *testing.T, session agent.CreateSession) *fixture {
	t.Parallel()
	f := &fixture{Endpoint: modeltest.Start(t), App: apptest.Start(t), t: t}
	f.addModel("tabby", f.Endpoint, modeltest.Key, 10)
	f.chat = apptest.Do(f.App, session).SessionRef
	return f
}

func (f *fixture) addModel(name string, at *modeltest.Endpoint, key string, priority int) {
	apptest.Do(f.App, agent.SaveModel{
		Model: &name, BaseURL: &at.URL, APIKey: &key, Priority: &priority, InputPrice: new(1.0), OutputPrice: new(2.0),
	})
}

// otherNode is a second Catflap on the same data.
func (f *fixture) otherNode() *apptest.App {
	return apptest.StartWith(f.t, apptest.Options{DataDir: f.DataDir})
}

func (f *fixture) say(content string) model.Turn {
	f.t.Helper()
	return apptest.Do(f.App, chat.Reply{SessionRef: f.chat, Content: content}).Turn
}

// startSaying returns once the reply holds some text, as seen from a node.
func (f *fixture) startSaying(content string, seenFrom *apptest.App) model.Turn {
	f.t.Helper()
	turn := apptest.Do(
		f.App,
		chat.Reply{SessionRef: f.chat, Content: content, ReplyOptions: chat.ReplyOptions{Detach: true}},
	).Turn
	for turn.Content == "" && turn.Is(model.ReplyWriting) {
		turn = apptest.Do(seenFrom, chat.GetTurn{MessageRef: f.ref(turn), After: turn.Reply.Version}).Turn
	}
	return turn
}

func (f *fixture) ref(turn model.Turn) agent.MessageRef {
	return agent.MessageRef{MessageID: turn.ID, SessionRef: f.chat}
}

func (f *fixture) want(turn model.Turn, state model.ReplyState, content string) {
	f.t.Helper()
	if !turn.Is(state) || turn.Content != content {
		f.t.Fatalf("got %q, %+v; want %q, %s", turn.Content, turn.Reply, content, state)
	}
}

// wantStored checks the chat as an agent reads it.
func (f *fixture) wantStored(want string) {
	f.t.Helper()
	var texts []string
	for _, m := range apptest.Do(f.App, agent.GetMessages{SessionRef: f.chat}).Messages {
		texts = append(texts, m.Content+string(m.Meta))
	}
	got := strings.Join(texts, " | ")
	if got != want {
		f.t.Errorf("the chat holds %q, want %q", got, want)
	}
}

// wantSent checks the messages of the latest request.
func (f *fixture) wantSent(want string) {
	f.t.Helper()
	var texts []string
	for _, m := range f.Last().Messages {
		texts = append(texts, fmt.Sprintf("%s: %.40s", m.Role, m.Content))
	}
	got := strings.Join(texts, " | ")
	if got != want {
		f.t.Errorf("the model was sent %q, want %q", got, want)
	}
}

func (f *fixture) wantUsage(name string, requests, unknown, input, output int64) {
	f.t.Helper()
	got := *apptest.Do(f.App, agent.GetTokenUsage{ModelName: name}).Usage
	cost := float64(input+2*output) / 1000
	off := got.Cost - cost
	if off*off < 1e-18 {
		got.Cost = cost
	}
	want := model.Usage{
		InputTokens:     input,
		OutputTokens:    output,
		TotalTokens:     input + output,
		Requests:        requests,
		UnknownRequests: unknown,
		Cost:            cost,
	}
	if got != want {
		f.t.Errorf("%s used %+v, want %+v", name, got, want)
	}
}
