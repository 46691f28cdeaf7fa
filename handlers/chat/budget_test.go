package chat_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
)

func TestAModelReadsOnInAResultOverTheBudget(t *testing.T) {
	f := start(t, agentChat)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "["+strings.Repeat(`{"body":"an early row"},`, 2000)+`{"body":"the last row"}]`)
	}))
	defer api.Close()
	f.Apply(`
toolSpecs: [{name: rows, description: d, inputSchema: {type: object}, annotations: {readOnlyHint: true}}]
servers: [{uniqueKey: team, resultBudget: 2000, tools: [{toolName: rows, routeRule: {url: "` + api.URL + `"}}]}]`)
	lastResult := func() string {
		sent := f.Last().Messages
		return sent[len(sent)-1].Content
	}
	f.Expect(modeltest.Calls(1, 1, "rows", "{}"), func(s stream) {
		first := lastResult()
		if len(first) > 2000 || gjson.Get(first, "total").Int() != 2001 {
			t.Errorf("the model was sent %s", first)
		}
		modeltest.Calls(1, 1, "read_result", `{"id":`+gjson.Get(first, "result_id").Raw+`,"offset":2000}`)(s)
	}, modeltest.Says(1, 1, "Found."))

	f.want(f.order("team", "What is last?"), model.ReplyDone, "Found.")
	if !slices.ContainsFunc(f.Last().Tools, func(o chatmodel.Tool) bool { return o.Function.Name == "read_result" }) {
		t.Error("read_result was not offered")
	}
	if gjson.Get(lastResult(), "items.0.body").Str != "the last row" {
		t.Errorf("read_result gave %s", lastResult())
	}
}

type parameters = agent.ModelParameters

func TestTheFieldsOfAModelHold(t *testing.T) {
	f := start(t, agent.CreateSession{})
	first := agent.SaveModel{
		Name: new("first"), Model: new("its-own-name"), BaseURL: &f.Endpoint.URL, APIKey: new(modeltest.Key),
		Priority: new(1),
	}
	id := apptest.Do(f.App, first).ModelID
	for _, c := range []struct {
		change agent.SaveModel
		want   string
	}{
		{agent.SaveModel{}, `["its-own-name"]`},
		{agent.SaveModel{ModelParameters: parameters{Temperature: new(0.0), MaxTokens: new(5)}},
			`["its-own-name",0,5]`},
		{agent.SaveModel{ModelParameters: parameters{MaxTokens: new(0)}}, `["its-own-name",0]`},
		{agent.SaveModel{ModelParameters: parameters{UnsetTemperature: true}}, `["its-own-name"]`},
		{agent.SaveModel{Enabled: new(false)}, `["tabby"]`},
		{agent.SaveModel{Enabled: new(true), Purpose: new("tts")}, `["tabby"]`},
		{agent.SaveModel{Purpose: new(model.PurposeChat), Priority: new(11)}, `["tabby"]`},
	} {
		c.change.ModelID = id
		apptest.Do(f.App, c.change)
		f.Expect(modeltest.Says(1, 1, "Yes."))
		f.want(f.say("Hello"), model.ReplyDone, "Yes.")
		got := gjson.Get(f.Last().Body, "[model,temperature,max_tokens]").Raw
		if got != c.want {
			t.Errorf("the endpoint was sent %s, want %s", got, c.want)
		}
	}
}
