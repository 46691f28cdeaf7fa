package console_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

// sendInChat waits until the last reply has ended, and sends a message.
func sendInChat(b *consoletest.Browser, text string) {
	b.Fill("content", text)
	pressByKeyboard(b, "#send:not([hidden])")
}

// pressByKeyboard is for a button where another was just clicked, which would make a double click.
func pressByKeyboard(b *consoletest.Browser, selector string) {
	b.Do(chromedp.SendKeys(chromedp.CSS(selector), "\r"))
}

func TestAConversationAndAnAgentTurnInTheBrowser(t *testing.T) {
	endpoint := modeltest.Start(t)
	app := apptest.Start(t)
	release := make(chan struct{})
	addChatModel(app, endpoint, "tabby-large", modeltest.Key, 10)
	card := apptest.Do(app, agent.CreateCharacter{Name: "Mimi", CardFields: agent.CardFields{
		Description: new("A lighthouse keeper's cat."), FirstMessage: new("*stretches* You are late. 你迟到了。"),
	}})
	apptest.Do(app, agent.AddMemory{Title: "Tuna", Content: "The tuna is on the top shelf."})
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "lin", model.Editor))
	b.Open("/chats/new?character=" + card.CharacterID)
	b.Submit("name", "At the lighthouse")

	endpoint.Expect(func(s *modeltest.Stream) {
		s.Delta(`{"reasoning_content":"They want fish."}`).Say("On the ", "**top shelf**").Hold(release)
		s.Say(
			", behind:\n\n- the lamp oil\n- the `logbook`\n\n![a map](http://127.0.0.1:1/map.png) <img src=x>",
		).End(
			"stop",
			1200,
			34,
		)
	}, func(s *modeltest.Stream) { s.Say("Once upon").Hold(nil) }, modeltest.Says(1300, 8, "A cat found ", "the tuna. The end."))
	sendInChat(b, "Where is the tuna?")
	b.Sees("Where is the tuna?", "On the top shelf", "Stop")
	b.Open(b.Path()) // The reply goes on through a reload.
	b.Sees("On the top shelf")
	b.Fill("content", "A draft")
	b.Screenshot("chat-writing")
	close(release)
	b.Sees("the lamp oil", "<img src=x>", "1,200 tokens in, 34 out")
	if !consoletest.Run(
		b,
		chromedp.Evaluate[bool](
			`!document.querySelector(".markdown img") && document.forms.composer.content.value === "A draft"`,
		),
	) {
		t.Error("the reply shows an image, or the draft is gone")
	}
	b.Click(".why summary")
	b.Sees("The tuna is on the top shelf.", "bears on the message")
	b.Screenshot("chat-why")

	sendInChat(b, "Tell me a story")
	b.Sees("Once upon")
	pressByKeyboard(b, "#stop:not([hidden])")
	b.Sees("Once upon", "Cut short: it was stopped.")
	b.Screenshot("chat-stopped")
	b.Click("#regenerate")
	b.Sees("The end.", "1,300 tokens in")
	text := b.Text("#chat")
	if strings.Contains(text, "Once upon") {
		t.Errorf("the old reply is still there:\n%s", text)
	}

	b.Open("/chats/new")
	b.Click(`[name=session_mode][value=agent]`)
	b.Submit("name", "Housekeeping")
	b.Inspect("chat-empty", b.Path())
	endpoint.Expect(
		modeltest.Calls(500, 20, "web_search_memories", `{"query":"tuna"}`),
		modeltest.Calls(
			600,
			30,
			"web_add_memory",
			`{"title":"Tuna","content":"金枪鱼吃完了","confirm":true}`,
		),
		modeltest.Says(700, 5, "Noted: no tuna."),
	)
	b.Do(chromedp.SendKeys(chromedp.CSS("#composer textarea"), "Note that the tuna is gone\r"))
	b.Sees("web_search_memories", "Allow web_add_memory on nekobot?", "金枪鱼吃完了")
	b.Inspect("chat-approval", b.Path())
	before := apptest.Do(app, agent.ListMemories{}).Total
	b.Click("[name=approve][value=true]")
	b.Sees("Noted: no tuna.", "1,800 tokens in, 55 out")
	after := apptest.Do(app, agent.ListMemories{}).Total
	if before != 1 || after != 2 {
		t.Errorf("there were %d memories before the approval, and %d after", before, after)
	}

	used := apptest.Do(app, agent.GetTokenUsage{}).Total
	got := fmt.Sprintf(
		"%d %d %d %d %.6f",
		used.InputTokens,
		used.OutputTokens,
		used.Requests,
		used.UnknownRequests,
		used.Cost,
	)
	if got != "4300 97 6 1 0.009376" {
		t.Errorf("the usage is %s", got)
	}
	b.Inspect("chats", "/chats")
	b.Inspect("chats-search", "/chats?q=tuna")
	b.Open("/usage")
	b.Sees("tabby-large", "4,300")
}

func TestChatsAndModelsAreMadeChangedAndDeletedInTheBrowser(t *testing.T) {
	const markup = consoletest.Markup
	endpoint := modeltest.Start(t)
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "ada", model.Administrator))
	b.Inspect("models-empty", "/models")
	b.Inspect("chats-empty", "/chats")
	b.Inspect("chat-new", "/chats/new")
	b.Click("summary:has(.hint)")
	b.Submit(
		"name",
		markup,
		"sender_name",
		markup,
		"user_name",
		markup,
		"system_prompt",
		markup,
		"scenario",
		markup,
		"first_message",
		markup,
		"tags",
		markup+"\na, b",
	)
	chatPath := b.Path()
	b.Sees(markup, "No chat model is enabled")

	b.Follow(`.chat-notices a`)
	b.Fill("base_url", endpoint.URL, "api_key", "sk-a-wrong-key")
	b.Click("[value=list]")
	b.Sees("Incorrect API key provided")
	b.Fill("api_key", modeltest.Key)
	b.Click("[value=list]")
	b.Sees("offers 2 models")
	b.Screenshot("model-new")
	b.Click("[data-model=tabby-large]")
	endpoint.Expect(modeltest.Says(9, 1, "OK"), modeltest.Refuses(400, markup))
	b.Click("[value=test]")
	b.Sees("It works.")
	b.Fill("name", markup, "provider", markup, "model", markup, "input_price", "0.00000015")
	b.Submit()
	b.Sees("Created "+markup, "Active", model.Masked, "0.00000015")

	b.Open(chatPath)
	sendInChat(b, markup)
	b.Sees("No reply came", "400 Bad Request: "+markup)
	b.Inspect("chat-failed", chatPath)

	// What came by another door, with its commas and line ends, is kept by a form that is saved untouched.
	session := agent.SessionRef{SessionID: strings.TrimPrefix(chatPath, "/chats/")}
	apptest.Do(app, agent.UpdateSession{SessionRef: session, Scenario: new("\r\none\rtwo\n")})
	message := apptest.Do(app, agent.SendMessage{SessionRef: session, Content: " one\r\ntwo "})
	stored := func() (agent.SessionResult, []model.AIModel) {
		return apptest.Do(app, agent.GetSession{SessionRef: session}), apptest.Do(app, agent.ListModels{}).Models
	}
	chatBefore, modelsBefore := stored()
	modelPath := "/models/" + modelsBefore[0].ID
	messagePath := chatPath + "/messages/" + message.MessageID
	for name, path := range map[string]string{"chat-edit": chatPath, "message-edit": messagePath, "model-edit": modelPath} {
		b.Inspect(name, path+"/edit")
		b.Submit()
		if strings.HasSuffix(b.Path(), "/edit") {
			t.Errorf("%s was refused:\n%s", path, b.Text("main"))
		}
	}
	chatAfter, modelsAfter := stored()
	if !reflect.DeepEqual(chatAfter, chatBefore) || !reflect.DeepEqual(modelsAfter, modelsBefore) {
		t.Errorf("saved untouched:\n%+v\n%+v\nbecame\n%+v\n%+v", chatBefore, modelsBefore, chatAfter, modelsAfter)
	}

	addChatModel(app, endpoint, "siamese-mini", "", 20)
	b.Inspect("models", "/models")
	for _, edit := range [][3]string{{messagePath, "content", "Reworded"}, {chatPath, "name", "Renamed chat"}, {modelPath, "name", "Renamed model"}} {
		b.Open(edit[0] + "/edit")
		b.Submit(edit[1], edit[2])
		b.Sees(edit[2])
		b.Open(edit[0] + "/delete")
		b.Sees(edit[2], "cannot be undone")
		b.Screenshot("delete-" + edit[2])
		b.Submit()
	}
	left := apptest.Do(app, agent.GetHoldings{})
	if left != (model.Holdings{Models: 1}) {
		t.Errorf("left: %+v", left)
	}
}
