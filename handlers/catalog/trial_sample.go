package catalog

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// Sample is Call, and also gives the JSON that the tool returned before anything was cut, or nil if it returned none.
func (t *Trial) Sample(ctx context.Context, tool op.Bound, arguments jsontext.Value) (*Attempt, jsontext.Value) {
	attempt := t.Call(ctx, op.Uncut(tool), arguments)
	if attempt.Outcome != model.OutcomeOK {
		return attempt, nil
	}
	whole := jsonOf(attempt.Result).Clone()
	shaper := tool.Shaper(t.caller.Principal)
	if shaper.Fields != nil || shaper.Budget != nil {
		attempt.Result = shaper.Result(ctx, attempt.Result)
	}
	return attempt, whole
}

// jsonOf finds the object or list in a CallToolResult.
func jsonOf(result jsontext.Value) jsontext.Value {
	candidates := []jsontext.Value{wire.Member(result, "structuredContent")}
	for _, item := range wire.Items(wire.Member(result, "content")) {
		candidates = append(candidates, jsontext.Value(wire.Text(wire.Member(item, "text"))))
	}
	for _, value := range candidates {
		if (value.Kind() == '{' || value.Kind() == '[') && value.IsValid() {
			return value
		}
	}
	return nil
}
