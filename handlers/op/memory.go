package op

import (
	"context"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
)

// runLeased runs a tool under the call's lease. A door that gives none counts a reply only while it is read.
func runLeased(ctx context.Context, tool Bound, call *Call) (Result, error) {
	lease := call.Memory
	if lease == nil {
		lease = &budget.Lease{Principal: call.Caller.Principal}
		defer lease.Release()
	}
	// Only built-in operations, which have scopes of their own, read the names of the arguments.
	if tool.Info().Scope == model.ToolsCall {
		call.instance = nil
	}
	result, err := tool.Run(budget.With(ctx, lease), call)
	if err != nil {
		return nil, err
	}
	return shaped(ctx, tool, call, result), nil
}

// readWithin runs a read, whose size is known only afterwards. If there is no room for the result, it drops
// that, waits for room and reads again, so that waiting calls hold nothing.
func readWithin(ctx context.Context, lease *budget.Lease, read func() (Output, error)) (Result, error) {
	output, err := read()
	if err != nil {
		return nil, err
	}
	output.encoded, err = output.JSON()
	size := len(output.encoded)
	if err != nil || lease.TryExpect(size) {
		return output, err
	}
	if err := lease.Expect(ctx, size); err != nil {
		return nil, err
	}
	return read()
}
