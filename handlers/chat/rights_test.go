package chat_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/op"
)

const inboxConfig = `
connections: [{name: mail, per: %s, origins: [%[2]q], token: {}}]
toolSpecs: [{name: inbox, annotations: {readOnlyHint: true}}]
servers: [{uniqueKey: team, tools: [{toolName: inbox, routeRule: {url: %[2]q, connection: mail}}]}]`

var readsInbox = modeltest.Calls(1, 1, "inbox", "{}")

// inbox is an agent's chat in which an editor can call one read-only tool, through a connection.
type inbox struct {
	*fixture
	editor *op.Caller
	calls  atomic.Int32
}

func startInbox(t *testing.T, per model.Per) *inbox {
	i := &inbox{fixture: start(t, agentChat)}
	api := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { i.calls.Add(1) }))
	t.Cleanup(api.Close)
	i.Apply(fmt.Sprintf(inboxConfig, per, api.URL))
	user := apptest.Do(i.App, account.CreateUser{Name: "ed", Password: "correct horse", Role: model.Editor})
	i.editor = account.CallerOf(&user, "")
	token := connect.SetToken{Ref: connect.Ref{Name: "mail"}, Token: "a-token-for-the-mail"}
	if per == model.PerPerson {
		token.User = "ed"
	}
	apptest.Do(i.App, token)
	return i
}

func (i *inbox) ask() model.Turn {
	i.t.Helper()
	written, err := op.Do(i.t.Context(), i.Ops, i.editor,
		chat.Reply{SessionRef: i.chat, Content: "Any mail?", ReplyOptions: chat.ReplyOptions{Server: "team"}})
	apptest.Check(i.t, err)
	return written.Turn
}

func (i *inbox) wantCalls(want int32) {
	i.t.Helper()
	if i.calls.Load() != want {
		i.t.Errorf("the API got %d calls, want %d", i.calls.Load(), want)
	}
}

func TestACallInThePersonsOwnAccountWaitsForThem(t *testing.T) {
	i := startInbox(t, model.PerPerson)
	i.Expect(readsInbox, modeltest.Says(1, 1, "None."))
	turn := i.ask()
	approval := i.decision(turn, true)
	i.wantCalls(0)
	if !turn.Reply.NextUse().OwnCredential {
		t.Error("the person is not told why they are asked")
	}
	_, err := op.Do(t.Context(), i.Ops, i.editor, approval)
	apptest.Check(t, err)
	i.wantCalls(1)
}

func TestAReplyUnderWayFollowsAChangeOfRights(t *testing.T) {
	for name, c := range map[string]struct {
		operation, arguments string
		state                model.ReplyState
	}{
		"switched off":   {"registry_set_switch", `{"server":"team","tool":"inbox","enabled":false}`, model.ReplyDone},
		"to confirm":     {"registry_set_switch", `{"server":"team","tool":"inbox","needsConfirm":true}`, model.ReplyAsking},
		"server deleted": {"registry_delete_server", `{"server":"team"}`, model.ReplyFailed},
		"disabled":       {"account_update_user", `{"name":"ed","disabled":true}`, model.ReplyStopped},
		"demoted":        {"account_update_user", `{"name":"ed","role":"viewer"}`, model.ReplyStopped},
		"deleted":        {"account_delete_user", `{"name":"ed"}`, model.ReplyStopped},
	} {
		t.Run(name, func(t *testing.T) {
			i := startInbox(t, model.PerTeam)
			i.Expect(readsInbox, func(s stream) {
				if _, err := i.Ops.Call(t.Context(), i.Admin, c.operation, []byte(c.arguments)); err != nil {
					t.Error(err)
				}
				readsInbox(s)
			})
			if c.state == model.ReplyDone {
				i.Expect(modeltest.Says(1, 1, "None."))
			}
			turn := i.ask()
			if !turn.Is(c.state) {
				t.Errorf("the reply is %+v", turn.Reply)
			}
			i.wantCalls(1)
		})
	}
}
