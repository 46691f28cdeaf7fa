package op

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// Operations is every built-in operation, behind the guard.
type Operations struct {
	Guard  *Guard
	list   []Tool
	byName map[string]Tool
}

// NewOperations makes an empty set.
func NewOperations(guard *Guard) *Operations {
	return &Operations{Guard: guard, byName: map[string]Tool{}}
}

// Add registers operations. It is for start-up, before any door is open.
func (o *Operations) Add(tools ...Tool) {
	for _, tool := range tools {
		name := tool.Info().Name
		if o.byName[name] != nil {
			panic("two operations are named " + name)
		}
		o.list = append(o.list, tool)
		o.byName[name] = tool
	}
}

// All lists the operations in the order in which they were added.
func (o *Operations) All() []Tool { return o.list }

// Find returns the named operation, or nil.
func (o *Operations) Find(name string) Tool { return o.byName[name] }

// Call runs an operation by name, on JSON arguments.
func (o *Operations) Call(
	ctx context.Context, caller *Caller, name string, arguments jsontext.Value,
) (Output, error) {
	return o.call(ctx, name, &Call{Caller: caller, Arguments: arguments})
}

func (o *Operations) call(ctx context.Context, name string, call *Call) (Output, error) {
	tool := o.byName[name]
	if tool == nil {
		refusal := model.Errorf(model.UnknownTool, "op.unknown_operation", "there is no operation %q", name)
		return Output{}, o.Guard.Refuse(call.Caller, name, refusal)
	}
	result, err := o.Guard.Call(ctx, Bound{Tool: tool}, call)
	if err != nil {
		return Output{}, err
	}
	return result.(Output), nil
}

// Do runs the operation that input defines, through the guard like any other call. A field
// tagged omitzero takes its default when zero; one tagged json:"-" can be set only this way.
func Do[S, Out any](ctx context.Context, ops *Operations, caller *Caller, input Input[S, Out]) (Out, error) {
	var none Out
	name := input.Spec().Name
	arguments, err := json.Marshal(input)
	if err != nil {
		// Never shown in practice: only a bug makes an input that cannot be encoded.
		return none, decodeError(fmt.Errorf("%s: %w", name, err))
	}
	result, err := ops.call(ctx, name, &Call{Caller: caller, Arguments: arguments, input: input})
	if err != nil {
		return none, err
	}
	return result.Value.(Out), nil
}
