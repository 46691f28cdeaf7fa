package mcp

import (
	"errors"
	"fmt"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/tracing"
	"github.com/catflap/catflap/handlers/wire"
)

func listTools(r *request) error {
	r.key.Server.Freshen()
	tools := r.key.Tools()
	if !r.stateless {
		tools = r.key.Server.ForOlderClients(tools)
	}
	if r.key.Server.HasAppTools() && !wire.DeclaresApps(r.Capabilities()) {
		tools = catalog.WithoutAppTools(tools)
	}
	r.list("tools", tools)
	return nil
}

func callTool(r *request) error {
	params := &r.message.Params
	caller := r.key.Caller(r.door)
	if params.Name == "" {
		return wire.Errorf(wire.InvalidParams, "Invalid params: name should be the name of a tool")
	}
	call := &op.Call{Caller: caller, Arguments: params.Arguments, Header: r.header, Client: r}
	if r.key.Server.Reserves(params.Name) {
		return r.runTool(r.key.Server.Redirect(params.Name, call), call)
	}
	tool, found := r.key.Server.Tool(params.Name)
	if !found {
		shortName := fmt.Sprintf("%.100s", params.Name)
		unknown := model.Errorf(model.UnknownTool, "mcp.unknown_tool", "Unknown tool: %s", shortName)
		refusal := r.gateway.Guard.Refuse(caller, params.Name, unknown)
		return wire.Errorf(wire.InvalidParams, "%v", refusal)
	}
	// The schema of a hidden tool is not the caller's to learn.
	if r.stateless && r.door == model.DoorHTTP && caller.May(tool.Info()) {
		mismatch := r.checkParamHeaders(tool.Info().Schema.Listed())
		if mismatch != nil {
			return mismatch
		}
	}
	return r.runTool(tool, call)
}

// callGuard holds no buffer meanwhile: pooled ones may be large, and calls many and slow.
func (r *request) callGuard(tool op.Bound, call *op.Call) (op.Result, error) {
	r.reply.release()
	defer r.reply.start(wire.ResultStart)
	call.Memory = &r.memory
	return r.gateway.Guard.Call(r.ctx, tool, call)
}

func (r *request) runTool(tool op.Bound, call *op.Call) error {
	tracing.Current(r.ctx).NameTool(tool.Info().Name)
	result, err := r.callGuard(tool, call)
	if err != nil {
		return r.toolFailed(err)
	}
	defer result.Release()
	r.reply.bytes, err = result.AppendJSON(r.reply.bytes)
	if err != nil {
		return err
	}
	if !upstream.Relayed(result) { // An upstream's result states its own type.
		r.finish(complete)
	}
	return nil
}

// toolFailed answers with a result that has isError, which the model can read. An upstream's
// JSON-RPC error and a fault of ours stay JSON-RPC errors.
func (r *request) toolFailed(err error) error {
	if relayed, ok := errors.AsType[*wire.Error](err); ok {
		return relayed
	}
	failure := op.Coded(err)
	if failure.Code == model.InternalError {
		return r.Revision().Fault("%s", failure.Message)
	}
	if r.elicitsURL(failure) {
		return r.askToConnect(failure)
	}
	r.reply.bytes = op.AppendFailure(r.reply.bytes, failure)
	r.finish(complete)
	return nil
}
