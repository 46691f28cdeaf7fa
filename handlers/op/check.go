package op

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/budget"
)

const (
	// maxValues bounds the tree of one call's arguments, which can be a hundred times the size of their text.
	maxValues = 200_000
	// valueSize is about the most that a value takes: a map of one member, or the validator's complaint about it.
	valueSize = 400
	treeRoom  = 96 << 20
)

// trees holds arguments while they are parsed and validated. Nothing else is waited for meanwhile.
var trees = budget.NewPool(treeRoom)

// check parses and validates a call's arguments, once there is room for that. Any step comes between the two.
func (s *Schema) check(ctx context.Context, call *Call, steps ...func() error) (err error) {
	if len(call.Arguments) > budget.Small {
		size := treeSize(call.Arguments)
		if err := trees.Take(ctx, call.Caller.Principal, size); err != nil {
			return err
		}
		defer trees.Give(call.Caller.Principal, size)
	}
	limit := maxValues
	if call.input != nil { // It was not sent as JSON, and may be a whole configuration.
		limit = 0
	}
	call.instance, err = s.parseAtMost(limit, call.Arguments)
	if err != nil {
		return err
	}
	// Only the names are needed afterwards, and a call may last long.
	defer func() {
		for name := range call.instance {
			call.instance[name] = nil
		}
	}()
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return s.validate(call.instance)
}

// treeSize is an estimate from above, but at most a third of the room, so that two of the largest can run at once.
func treeSize(arguments jsontext.Value) int {
	values := 0
	for _, start := range []string{",", "[", "{"} {
		values += bytes.Count(arguments, []byte(start))
	}
	return min(len(arguments)+values*valueSize, treeRoom/3)
}
