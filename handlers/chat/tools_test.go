package chat_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/system"
)

var (
	agentChat   = agent.CreateSession{SessionMode: model.ModeAgent}
	wantsToNote = modeltest.Calls(10, 5, "web_add_memory", `{"title":"Tuna","content":"顶层","confirm":true}`)
)

func (f *fixture) order(server, content string) model.Turn {
	f.t.Helper()
	return apptest.Do(
		f.App,
		chat.Reply{SessionRef: f.chat, Content: content, ReplyOptions: chat.ReplyOptions{Server: server}},
	).Turn
}

func (f *fixture) decision(turn model.Turn, approve bool) chat.Decide {
	f.t.Helper()
	f.want(turn, model.ReplyAsking, "")
	return chat.Decide{MessageRef: f.ref(turn), CallID: turn.Reply.NextUse().ID, Approve: approve}
}

func (f *fixture) wantMemories(want int) {
	f.t.Helper()
	got := apptest.Do(f.App, agent.ListMemories{}).Total
	if got != want {
		f.t.Errorf("there are %d memories, want %d", got, want)
	}
}

func TestAWriteWaitsForAPersonOnAnyNode(t *testing.T) {
	f := start(t, agentChat)
	f.Expect(func(s stream) {
		s.Delta(
			`{"reasoning_content":"hm"}`,
		).Say(
			"Looking.",
		).Call(
			0,
			"call_0",
			"web_list_memories",
		).End(
			"tool_calls",
			10,
			5,
		)
	}, wantsToNote, modeltest.Says(20, 2, "Noted."))
	approval := f.decision(f.order("nekobot", "Note it"), true)
	f.wantMemories(0)
	f.wantUsage("tabby", 2, 0, 20, 10)

	f.want(apptest.Do(f.otherNode(), approval).Turn, model.ReplyDone, "Noted.")
	_, err := apptest.Try(f.App, approval)
	apptest.WantCode(t, err, model.Conflict, "no longer waiting")
	f.wantMemories(1)
	f.wantUsage("tabby", 3, 0, 40, 12)
	f.wantStored("Note it | Noted.")
	sent := f.Last().Messages
	if len(sent) != 5 || sent[1].Content != "Looking." || sent[1].Reasoning != "hm" || sent[2].CallID != "call_0" ||
		!strings.Contains(sent[4].Content, `"ok":true`) {
		t.Errorf("the model was sent %+v", sent)
	}
	trail := fmt.Sprint(apptest.Do(f.App, system.ListAudit{}))
	if !strings.Contains(trail, "web_add_memory approved") {
		t.Errorf("the audit trail is %s", trail)
	}
	// The call log is written in batches, and each look at it is logged too.
	var ofServer system.ListCalls
	ofServer.Server = "nekobot"
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		logged := fmt.Sprint(apptest.Do(f.App, ofServer))
		if strings.Contains(logged, "nekobot web_list_memories") && strings.Contains(logged, "nekobot web_add_memory") {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the call log is %s", logged)
		}
	}
}

func TestDecliningStoppingOrMovingOnMakesNoCall(t *testing.T) {
	f := start(t, agentChat)
	f.Expect(wantsToNote, modeltest.Says(1, 1, "As you wish."), wantsToNote, wantsToNote, modeltest.Says(1, 1, "Fine."))
	f.want(apptest.Do(f.App, f.decision(f.order("nekobot", "Note it"), false)).Turn, model.ReplyDone, "As you wish.")
	f.wantSent("user: Note it | assistant:  | tool: The person declined this call, so it was")

	stopped := f.decision(f.order("nekobot", "Again"), true)
	f.want(apptest.Do(f.App, chat.Stop{MessageRef: stopped.MessageRef}).Turn, model.ReplyStopped, "")
	passed := f.decision(f.order("nekobot", "Once more"), true)
	f.want(f.order("nekobot", "Never mind"), model.ReplyDone, "Fine.")
	for _, late := range []chat.Decide{stopped, passed} {
		_, err := apptest.Try(f.App, late)
		apptest.WantCode(t, err, model.Conflict, "no longer waiting")
	}
	f.wantMemories(0)
}

func TestAnApprovalCoversOneCall(t *testing.T) {
	f := start(t, agentChat)
	const note = `{"title":"a","content":"b"}`
	f.Expect(func(s stream) {
		s.Call(
			0,
			"same",
			"web_add_memory",
		).Arguments(
			0,
			note,
		).Call(
			1,
			"same",
			"web_add_memory",
		).Arguments(
			1,
			note,
		).End(
			"tool_calls",
			1,
			1,
		)
	})
	first := f.decision(f.order("nekobot", "Twice"), true)
	f.want(apptest.Do(f.App, first).Turn, model.ReplyAsking, "")
	_, err := apptest.Try(f.App, first)
	apptest.WantCode(t, err, model.Conflict, "no longer waiting")
	f.wantMemories(1)
}

func TestStepsAreBoundedAndMistakesAreToldToTheModel(t *testing.T) {
	f := start(t, agentChat)
	f.Expect(
		modeltest.Calls(1, 1, "made_up", `{}`),
		modeltest.Calls(1, 1, "web_add_memory", `{"title":`),
		modeltest.Calls(1, 1, "web_get_session", `{}`),
	)
	for range 7 {
		f.Expect(modeltest.Calls(1, 1, "web_list_memories", `{}`))
	}
	f.want(f.order("nekobot", "Loop"), model.ReplyOutOfSteps, "")
	for _, want := range []string{"There is no tool", "not a valid JSON object", "session_id"} {
		if !strings.Contains(fmt.Sprint(f.Last().Messages), want) {
			t.Errorf("the model was not told %q", want)
		}
	}
	f.wantUsage("tabby", 10, 0, 10, 10)
}

func TestAModelGetsAnEditorsEnabledToolsAndAKeyCannotReply(t *testing.T) {
	f := start(t, agentChat)
	f.Apply(`{servers: [{uniqueKey: all, keys: [{name: k, secret: admin-key, scopes: [admin]}],
		tools: [{builtin: "chat_*"}, {builtin: "web_*_ai_model"}, {builtin: "web_*_memory"}]}]}`)
	_, err := f.Ops.Call(
		t.Context(),
		f.Admin,
		"registry_set_switch",
		[]byte(`{"server":"all","tool":"web_delete_memory","enabled":false}`),
	)
	apptest.Check(t, err)
	f.Expect(wantsToNote)
	approval := f.decision(f.order("all", "Hi"), true)
	var names []string
	for _, tool := range f.Last().Tools {
		names = append(names, tool.Function.Name)
	}
	got := strings.Join(names, " ")
	if got != "chat_get_transcript chat_get_message chat_fit_lore web_add_memory web_update_memory" ||
		strings.Contains(f.Last().Body, `"confirm"`) {
		t.Errorf("the model was offered %s", got)
	}
	text, _ := f.CallTool(
		"all",
		"admin-key",
		"chat_decide",
		fmt.Sprintf(
			`{"session_id":%q,"message_id":%q,"call_id":%q,"approve":true,"confirm":true}`,
			approval.SessionID,
			approval.MessageID,
			approval.CallID,
		),
	)
	if !strings.Contains(text, "only a person") {
		t.Errorf("a key's approval gave %s", text)
	}
	f.wantMemories(0)
}

func TestACommandThatServesNothingCanUseAServersTools(t *testing.T) {
	f := start(t, agentChat)
	command, err := handlers.Open(t.Context(), f.Config)
	apptest.Check(t, err)
	defer command.Close()
	f.Apply(`
services: [{name: orders, addresses: ["` + strings.TrimPrefix(f.App.URL, "http://") + `"]}]
toolSpecs: [{name: health, annotations: {readOnlyHint: true}}]
servers: [{uniqueKey: s, tools: [{toolName: health, routeRule: {url: /rnacos/health, method: GET, serviceName: orders}}]}]`)
	f.Expect(modeltest.Calls(1, 1, "health", "{}"), modeltest.Says(1, 1, "Well."))
	written, err := op.Do(
		t.Context(),
		command.Ops,
		f.Admin,
		chat.Reply{SessionRef: f.chat, Content: "How is it?", ReplyOptions: chat.ReplyOptions{Server: "s"}},
	)
	apptest.Check(t, err)
	f.want(written.Turn, model.ReplyDone, "Well.")
	got := written.Turn.Reply.Steps[0].Calls[0].Result
	if got != "success" {
		t.Errorf("the tool answered %q", got)
	}
}
