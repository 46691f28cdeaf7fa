package op_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

type greet struct {
	Name  string `json:"name" jsonschema:"required,pattern=^[a-z]+$"`
	Times int    `json:"times,omitzero" jsonschema:"default=2,minimum=1"`
	Note  string `json:"note,omitzero"`
}

func (greet) Spec() op.Spec { return op.Spec{Name: "greet", Scope: model.WebWrite, Effect: op.Adds} }

func (in greet) Run(context.Context, struct{}, *op.Request) (greet, error) {
	switch in.Name {
	case "panic":
		panic("private detail")
	case "fail":
		return in, errors.New("private detail")
	}
	return in, nil
}

func guarded(t *testing.T, bound op.Bound, caller op.Caller, arguments string) (text string, logged model.Call) {
	guard := op.NewGuard(slog.New(slog.DiscardHandler), func(call model.Call) { logged = call })
	bound.Tool = op.Define(nil, struct{}{}, greet{})
	result, err := guard.Call(t.Context(), bound, &op.Call{Caller: &caller, Arguments: []byte(arguments)})
	if err != nil {
		return err.Error(), logged
	}
	output, _ := result.(op.Output).JSON()
	return string(output), logged
}

func TestGuardOrder(t *testing.T) {
	writer := op.Caller{Scopes: model.Scopes{model.WebWrite}}
	ready := op.Bound{SkipConfirm: true}
	for _, test := range []struct {
		bound     op.Bound
		caller    op.Caller
		arguments string
		outcome   model.Code
		text      string
	}{
		{op.Bound{Disabled: true}, op.Caller{}, `{}`, model.PermissionDenied, "web.write"},
		{op.Bound{Disabled: true}, writer, `{}`, model.ToolDisabled, "disabled"},
		{op.Bound{}, writer, `{"confirm":"true"}`, model.ConfirmationRequired, "confirm: true"},
		{op.Bound{}, writer, `{"confirm":true}`, model.InvalidInput, "name → is required"},
		{ready, writer, `{"name":"A"}`, model.InvalidInput, "name → should match pattern '^[a-z]+$'"},
		{ready, writer, `{"name":"a","nome":1}`, model.InvalidInput, "nome → is not a known field"},
		{ready, writer, `{"nome":"a"}`, model.InvalidInput, "nome → is not a known field"},
		{ready, writer, `{"name":"a","times":-1}`, model.InvalidInput, "times → should be at least 1"},
		{ready, writer, `{"name":"a","times":"2"}`, model.InvalidInput, "times → should be integer, not string"},
		{ready, writer, `{"name":"a","times":1e30}`, model.InvalidInput, "times → should be a whole number"},
		{ready, writer, `{"name":"a","times":1e999999}`, model.InvalidInput, "times → has more than 400 digits"},
		{ready, writer, `{"name":"a","name":"b"}`, model.InvalidInput, "duplicate"},
		{ready, writer, `{"name":"a"} x`, model.InvalidInput, "text after"},
		{ready, writer, `[]`, model.InvalidInput, "JSON object"},
		{ready, writer, `{"note":` + strings.Repeat("[", 200), model.InvalidInput, "limit of 128"},
		{ready, writer, `{"note":"` + strings.Repeat("x", 1<<20+1) + `"}`, model.InvalidInput, "note → is longer than the limit of 1 MiB"},
		{ready, writer, `{"name":"fail"}`, model.InternalError, "internal error"},
		{ready, writer, `{"name":"panic"}`, model.InternalError, "internal error"},
		{ready, writer, `{"name":"a","times":null}`, model.OutcomeOK, `{"ok":true,"name":"a","times":2}`},
	} {
		text, logged := guarded(t, test.bound, test.caller, test.arguments)
		if logged.Outcome != test.outcome || !strings.Contains(text, test.text) || strings.Contains(text+logged.Message, "private") {
			t.Errorf("%.40s: got %s %q, want %s %q", test.arguments, logged.Outcome, text, test.outcome, test.text)
		}
	}
}

func TestLoggedBodiesAreOptInAndMasked(t *testing.T) {
	const arguments = `{"q":"cat","api_key":"s1","headers":{"a":["s2",3],"b":"s3"},"command":["s5"],"after":"dog","text":"{\"password\":\"s4\",\"n\":1}"}`
	if _, logged := guarded(t, op.Bound{}, op.Caller{}, arguments); logged.Arguments != "" {
		t.Errorf("kept without opting in: %s", logged.Arguments)
	}
	_, logged := guarded(t, op.Bound{}, op.Caller{LogBodies: true}, arguments)
	want := `{"q":"cat","api_key":"*","headers":{"a":["*","*"],"b":"*"},"command":["*"],"after":"dog","text":"{\"password\":\"*\",\"n\":1}"}`
	if got := strings.ReplaceAll(logged.Arguments, model.Masked, "*"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestJSONThatIsCutShortStillLosesItsSecrets(t *testing.T) {
	_, logged := guarded(t, op.Bound{}, op.Caller{LogBodies: true}, `{"a":"{\"token\":\"s1\",\"rest\":[1,","b":"[INFO] plain"}`)
	if want := `{"a":"********","b":"[INFO] plain"}`; logged.Arguments != want {
		t.Errorf("got %s, want %s", logged.Arguments, want)
	}
}
