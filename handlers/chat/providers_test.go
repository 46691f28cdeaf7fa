package chat_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/chat"
)

var saysYes = modeltest.Says(1, 1, "Yes.")

func (f *fixture) setParameters(set parameters) {
	id := apptest.Do(f.App, agent.ListModels{}).Models[0].ID
	apptest.Do(f.App, agent.SaveModel{ModelID: id, ModelParameters: set})
}

// wantInBody checks a GJSON path of the latest request.
func (f *fixture) wantInBody(path, want string) {
	f.t.Helper()
	got := gjson.Get(f.Last().Body, path).Raw
	if got != want {
		f.t.Errorf("%s was sent as %s, want %s", path, got, want)
	}
}

func TestOnlyWhatWasSetIsSent(t *testing.T) {
	f := start(t, agent.CreateSession{})
	f.Expect(saysYes, saysYes, saysYes)
	f.say("Hi")
	f.wantInBody("@keys", `["model","messages","stream","stream_options"]`)
	f.setParameters(parameters{ExtraBody: jsontext.Value(`{"seed":12345678901234567890,"thinking":{"type":"off"}}`)})
	f.say("Hi")
	f.wantInBody("[seed,thinking]", `[12345678901234567890,{"type":"off"}]`)
	f.setParameters(parameters{ExtraBody: jsontext.Value(`{}`)})
	f.say("Hi")
	f.wantInBody("@keys", `["model","messages","stream","stream_options"]`)
}

func TestARefusedParameterIsLeftOutAndNamed(t *testing.T) {
	f := start(t, agent.CreateSession{})
	set := parameters{Temperature: new(0.7), ExtraBody: jsontext.Value(`{"top_k":5,"seed":1,"provider":{}}`)}
	all := []string{"temperature", "top_k", "seed", "provider"}
	for refusal, name := range map[string]string{
		"`temperature` is deprecated for this model.":           "temperature",
		"invalid temperature: only 1 is allowed for this model": "temperature",
		"Unrecognized request argument supplied: top_k":         "top_k",
		"seed: Extra inputs are not permitted":                  "seed",
		"seed is not supported":                                 "seed",
		"不支持参数seed":                                             "seed",
		"seed 参数非法":                                             "seed",
		`Unknown name "seed": Cannot find field.`:               "seed",
	} {
		f.setParameters(set) // Saving the model forgets the refusal before.
		f.Expect(modeltest.Refuses(400, refusal), saysYes, saysYes)
		f.want(f.say("Hi"), model.ReplyDone, "Yes.")
		turn := f.say("This costs one request")
		f.want(turn, model.ReplyDone, "Yes.")
		for _, other := range all {
			if gjson.Get(f.Last().Body, other).Exists() == (other == name) {
				t.Errorf("after %q, the request was %s", refusal, f.Last().Body)
			}
		}
		if !slices.Equal(turn.Reply.LastStep().Refused, []string{name}) {
			t.Errorf("after %q, the reply names %v", refusal, turn.Reply.LastStep().Refused)
		}
	}
	f.Expect(modeltest.Refuses(400, "the provider returned an error"))
	f.want(f.say("Hi"), model.ReplyFailed, "")
}

func TestReasoningIsTurnedOffWhereToolsNeedThat(t *testing.T) {
	f := start(t, agentChat)
	refuses := modeltest.Refuses(400, "Function tools with reasoning_effort are not supported for gpt-5.6 in "+
		"/v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.")
	f.Expect(refuses, saysYes)
	f.want(f.order("nekobot", "Hi"), model.ReplyDone, "Yes.")
	f.wantInBody("reasoning_effort", `"none"`)

	f.Expect(saysYes, saysYes)
	f.order("nekobot", "Again")
	f.wantInBody("reasoning_effort", `"none"`)
	f.order("", "Without tools")
	f.wantInBody("reasoning_effort", "")

	f.Expect(refuses, refuses)
	f.want(f.order("nekobot", "Hi"), model.ReplyFailed, "")
}

func TestOpaqueFieldsGoBackToTheirModelAlone(t *testing.T) {
	const signature = `{"google":{"thought_signature":"c2ln+/=="}}`
	f := start(t, agentChat)
	f.Expect(func(s stream) {
		s.Delta(`{"reasoning_details":[{"type":"reasoning.text","text":"Let ","signature":"","index":0}]}`)
		s.Delta(`{"reasoning_details":[{"type":"reasoning.text","text":"me","index":0}]}`)
		s.Delta(`{"reasoning_details":[{"type":"reasoning.text","signature":"s","index":0}]}`)
		s.Delta(`{"reasoning_details":[{"type":"reasoning.encrypted","data":"d","index":0}],"extra_content":null}`)
		s.Delta(`{"tool_calls":[{"id":"c","type":"function","extra_content":` + signature +
			`,"function":{"name":"web_add_memory","arguments":"{\"title\":\"a\",\"content\":\"b\"}"}}]}`)
		s.End("stop", 1, 1)
	}, saysYes)
	approval := f.decision(f.order("nekobot", "Note it"), true)
	f.want(apptest.Do(f.otherNode(), approval).Turn, model.ReplyDone, "Yes.")
	f.wantInBody("messages.1.tool_calls.0.extra_content", signature)
	f.wantInBody("messages.1.reasoning_details",
		`[{"type":"reasoning.text","text":"Let me","signature":"s","index":0},`+
			`{"type":"reasoning.encrypted","data":"d","index":0}]`)

	f.addModel("other", f.Endpoint, modeltest.Key, 1)
	f.Expect(saysYes)
	f.order("nekobot", "Thanks")
	f.wantInBody("messages.1.[reasoning_details,tool_calls.0.extra_content]", "[]")
}

func TestWhatAnEndpointMissesInEarlierCallsIsFilledIn(t *testing.T) {
	f := start(t, agentChat)
	lists := modeltest.Calls(1, 1, "web_list_memories", "{}")
	f.Expect(lists, modeltest.Refuses(400, "The `reasoning_content` must be passed back."), saysYes)
	f.want(f.order("nekobot", "Look"), model.ReplyDone, "Yes.")
	f.wantInBody("messages.1.reasoning_content", `""`)

	f.Expect(func(s stream) {
		s.JSON(400, `[{"error":{"message":"Function call is missing a thought_signature in functionCall parts."}}]`)
	}, saysYes)
	f.want(f.order("nekobot", "Again"), model.ReplyDone, "Yes.")
	f.wantInBody("messages.1.tool_calls.0.extra_content.google.thought_signature", `"skip_thought_signature_validator"`)

	f.Expect(modeltest.Refuses(400, "Tool call IDs should be alphanumeric strings with length 9!"), saysYes)
	f.want(f.order("nekobot", "Once more"), model.ReplyDone, "Yes.")
	sent := f.Last().Messages
	if len(sent[2].CallID) != 9 || sent[1].Calls[0].ID != sent[2].CallID {
		t.Errorf("sent %s", f.Last().Body)
	}
}

func TestRolesAlternate(t *testing.T) {
	f := start(t, agent.CreateSession{SessionMode: model.ModeAgent, SystemPrompt: "Purr.", FirstMessage: "Welcome."})
	f.Expect(wantsToNote, saysYes)
	f.order("nekobot", "Note it")
	f.order("nekobot", "No, leave it")
	f.wantInBody("messages.#.role", `["system","user","assistant","user","assistant","tool","assistant","user"]`)

	f.Expect(modeltest.Refuses(400, "System role not supported"), saysYes)
	f.want(f.say("Hi"), model.ReplyDone, "Yes.")
	f.wantInBody("messages.#.role", `["user","assistant","user","assistant","user"]`)
	if !strings.Contains(f.Last().Messages[0].Content, "Purr.") {
		t.Errorf("the system prompt is gone: %s", f.Last().Body)
	}
}

func TestContentMayBeAListOfParts(t *testing.T) {
	f := start(t, agent.CreateSession{})
	f.Expect(func(s stream) {
		s.Delta(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]}]}`)
		s.Delta(`{"content":[{"type":"text","text":"Ye"}]}`).Say("s.").End("stop", 1, 1)
	})
	turn := f.say("Hi")
	f.want(turn, model.ReplyDone, "Yes.")
	if turn.Reply.LastStep().Reasoning != "Hm." {
		t.Errorf("the reasoning is %q", turn.Reply.LastStep().Reasoning)
	}
}

func TestAnOverflowInOtherWordsShortensTheHistory(t *testing.T) {
	for _, refusal := range []string{
		"Range of input length should be [1, 30720]", "Please reduce the length of the messages or completion.",
		"Prompt 超长", "输入长度超过模型最大上下文限制",
	} {
		t.Run(refusal, func(t *testing.T) {
			f := start(t, agent.CreateSession{})
			f.Expect(saysYes, modeltest.Refuses(400, refusal), saysYes)
			f.say(strings.Repeat("Long. ", 100))
			f.want(f.say("Hi"), model.ReplyDone, "Yes.")
			if strings.Contains(f.Last().Body, "Long.") {
				t.Errorf("sent %s", f.Last().Body)
			}
		})
	}
}

func TestOnlyAKnownFinishCountsAsDone(t *testing.T) {
	f := start(t, agent.CreateSession{})
	for reason, state := range map[string]model.ReplyState{
		"STOP": model.ReplyDone, "eos": model.ReplyDone, "model_length": model.ReplyTooLong,
		"sensitive": model.ReplyFiltered, "insufficient_system_resource": model.ReplyFailed,
	} {
		f.Expect(func(s stream) { s.Say("Half").End(reason, 1, 1) })
		turn := f.say("Hi")
		f.want(turn, state, "Half")
		if state == model.ReplyFailed && !strings.Contains(fmt.Sprint(turn.Reply.Failures), reason) {
			t.Errorf("the reason is not given: %v", turn.Reply.Failures)
		}
	}
}

func TestTheConnectionTestUsesWhatWasTyped(t *testing.T) {
	f := start(t, agent.CreateSession{})
	f.Expect(modeltest.Refuses(400, "`temperature` is deprecated"), modeltest.Says(9, 3, "OK"))
	tested := apptest.Do(f.App, chat.TestModel{
		Settings: chat.Settings{BaseURL: &f.Endpoint.URL, APIKey: new(modeltest.Key)},
		Model:    new("unsaved"), InputPrice: new(1.0), OutputPrice: new(2.0),
		ModelParameters: parameters{Temperature: new(1.5), ExtraBody: jsontext.Value(`{"top_p":0.5}`)},
	})
	f.wantUsage("unsaved", 1, 0, 9, 3)
	f.wantInBody("top_p", "0.5")
	if !slices.Equal(tested.Refused, []string{"temperature"}) {
		t.Errorf("refused: %v", tested.Refused)
	}
}

func TestParametersThatCouldNotWorkAreRefused(t *testing.T) {
	f := start(t, agent.CreateSession{})
	for want, set := range map[string]parameters{
		"should be object": {ExtraBody: jsontext.Value(`[1]`)},
		`"stream"`:         {ExtraBody: jsontext.Value(`{"top_p":1,"stream":false}`)},
		"in clear":         {ExtraBody: jsontext.Value(`{"api_key":"sk-1"}`)},
		"at least 256":     {ContextSize: new(128)},
		"leaves no room":   {ContextSize: new(2048), MaxTokens: new(2048)},
		"cannot be":        {Temperature: new(1.0), UnsetTemperature: true},
	} {
		_, err := apptest.Try(f.App, agent.SaveModel{Model: new("m"), ModelParameters: set})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}
	for _, set := range []parameters{{Temperature: new(0.0)}, {MaxTokens: new(5)}, {ContextSize: new(512)}} {
		_, err := apptest.Try(f.App, agent.SaveModel{Model: new("m"), Purpose: new("tts"), ModelParameters: set})
		apptest.WantCode(t, err, model.InvalidInput, "only for a chat model")
	}
}
