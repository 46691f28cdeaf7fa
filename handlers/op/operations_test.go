package op_test

import (
	"log/slog"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/ratelimit"
)

func TestRightsComeBeforeTheSwitchAndTheRateLimit(t *testing.T) {
	scopes := model.Scopes{model.WebWrite}
	spent := ratelimit.New().Of("key", 1)
	spent.Take()
	for _, test := range []struct {
		disabled bool
		caller   op.Caller
		want     model.MessageID
	}{
		{true, op.Caller{Rights: only("other"), Limiter: spent}, "op.needs_scope"},
		{true, op.Caller{Scopes: scopes, Rights: only("other"), Limiter: spent}, "op.not_allowed"},
		{true, op.Caller{Scopes: scopes, Rights: only("gr*"), Limiter: spent}, "op.disabled"},
		{false, op.Caller{Scopes: scopes, Limiter: spent}, "op.rate_limited"},
		{false, op.Caller{Scopes: scopes}, "op.needs_confirm"},
		{false, op.Caller{Scopes: scopes, Confirmed: true}, "model.at_field"},
	} {
		_, logged := guarded(t, op.Bound{Disabled: test.disabled}, test.caller, `{}`)
		if logged.Reason == nil || logged.Reason.ID != test.want {
			t.Errorf("got %q, want %s", logged.Message, test.want)
		}
	}
}

func TestOperationsByNameAndByTypeMeetTheSameGuard(t *testing.T) {
	var logged []model.Call
	guard := op.NewGuard(slog.New(slog.DiscardHandler), func(call model.Call) { logged = append(logged, call) })
	ops := op.NewOperations(guard)
	ops.Add(op.Define(nil, struct{}{}, greet{}))
	admin := op.Local(model.DoorCLI, "")

	for _, test := range []struct {
		caller    *op.Caller
		input     greet
		arguments string
		code      model.Code
		want      greet
	}{
		{admin, greet{Name: "a"}, `{"name":"a"}`, "", greet{Name: "a", Times: 2}},
		{admin, greet{Name: "a", Times: 5}, `{"name":"a","times":5}`, "", greet{Name: "a", Times: 5}},
		{admin, greet{Name: "A"}, `{"name":"A"}`, model.InvalidInput, greet{}},
		{&op.Caller{}, greet{Name: "a"}, `{"name":"a"}`, model.PermissionDenied, greet{}},
	} {
		logged = nil
		typed, typedErr := op.Do(t.Context(), ops, test.caller, test.input)
		output, namedErr := ops.Call(t.Context(), test.caller, "greet", []byte(test.arguments))
		named, _ := output.Value.(greet)
		if typed != test.want || named != test.want || model.CodeOf(typedErr) != test.code ||
			model.CodeOf(namedErr) != test.code {
			t.Errorf("%s: got %v, %v by type and %v, %v by name", test.arguments, typed, typedErr, named, namedErr)
		}
		if len(logged) != 2 || (logged[0].Reason == nil) != (test.code == "") {
			t.Errorf("%s: logged %+v", test.arguments, logged)
		}
	}

	logged = nil
	_, err := ops.Call(t.Context(), admin, "absent", nil)
	if model.CodeOf(err) != model.UnknownTool || len(logged) != 1 || logged[0].Reason.ID != "op.unknown_operation" {
		t.Errorf("an unknown name gave %v, and logged %+v", err, logged)
	}
}
