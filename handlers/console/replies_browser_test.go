package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

// submitsOnSecondClick gives a button the second click of a double click, and reports whether that sent its form.
func submitsOnSecondClick(b *consoletest.Browser, selector string) bool {
	return consoletest.Run(b, chromedp.Evaluate[bool](`{
		let sent = false;
		addEventListener("submit", () => (sent = true), { capture: true, once: true });
		const click = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 2 });
		document.querySelector("`+selector+`").dispatchEvent(click);
		sent;
	}`))
}

func TestDoubleClicksPresetsAndOthersMessagesInTheBrowser(t *testing.T) {
	endpoint := modeltest.Start(t)
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "ada", model.Administrator))
	b.Open("/models/new")
	b.Fill("api_key", modeltest.Key, "model", "tabby-large", "temperature", "0.5", "extra_body", `{"top_k":4}`)
	b.Click(`.preset[data-provider=ollama]`)
	b.Until(`document.querySelector("[name=base_url]").value.includes(":11434")`)
	b.Fill("base_url", endpoint.URL, "input_price", "1")
	endpoint.Expect(modeltest.Refuses(400, "top_k is unknown"), modeltest.Says(14, 0, "OK"))
	b.Click("[value=test]")
	b.Sees("It works.", "refused top_k")
	b.Screenshot("model-parameters")
	b.Submit()
	saved := apptest.Do(app, agent.ListModels{}).Models[0]
	if saved.Provider != "ollama" || saved.ContextSize != 4096 || saved.Temperature == nil || saved.ExtraBody == nil {
		t.Errorf("saved %+v", saved)
	}
	b.Open("/usage")
	b.Sees("0.014")

	b.Open("/models/" + saved.ID + "/edit")
	b.Until(`["temperature", "context_size", "extra_body"].map((name) => document.getElementsByName(name)[0].value = "")
		.length > 0`)
	b.Submit()
	saved = apptest.Do(app, agent.ListModels{}).Models[0]
	if saved.ContextSize != 0 || saved.Temperature != nil || saved.ExtraBody != nil {
		t.Errorf("blank fields left %+v", saved)
	}

	session := apptest.Do(app, agent.CreateSession{SessionMode: model.ModeAgent}).SessionRef
	b.Open("/chats/" + session.SessionID)
	b.Fill("content", "A draft")
	apptest.Do(app, agent.SendMessage{SessionRef: session, Content: "From an agent"})
	b.Sees("From an agent")
	b.Until(`document.forms.composer.content.value === "A draft"`)

	endpoint.Expect(modeltest.Refuses(429, "busy", "Retry-After", "60"))
	pressByKeyboard(b, "#ask")
	b.Until(`/Trying again in \d\d? s/.test(document.body.innerText)`)
	pressByKeyboard(b, "#stop")

	release := make(chan struct{})
	notes := func(title string) modeltest.Answer {
		return modeltest.Calls(1, 1, "web_add_memory", `{"title":"`+title+`","content":"c"}`)
	}
	endpoint.Expect(func(s *modeltest.Stream) { notes("First")(s.Say("Wait").Hold(release)) }, notes("Second"))
	b.Click("#send:not([hidden])")
	b.Sees("Wait")
	if submitsOnSecondClick(b, "#stop") {
		t.Error("a double click on Send stopped the reply")
	}
	close(release)
	b.Click("[name=approve][value=true]")
	b.Sees("Second")
	if submitsOnSecondClick(b, "[name=approve][value=true]") {
		t.Error("a double click on Approve approved the next call")
	}
}
