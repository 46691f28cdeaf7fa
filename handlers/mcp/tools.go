package mcp

import (
	"errors"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

func listTools(r *request) error {
	r.key.Server.Freshen()
	tools := r.key.Tools()
	if !r.stateless {
		tools = r.key.Server.ForOlderClients(tools)
	}
	r.list("tools", tools)
	return nil
}

func callTool(r *request) error {
	params, caller := &r.message.Params, r.key.Caller(r.door)
	if params.Name == "" {
		return wire.Errorf(wire.InvalidParams, "Invalid params: name should be the name of a tool")
	}
	call := &op.Call{Caller: caller, Arguments: params.Arguments, Header: r.header, Client: r}
	if r.key.Server.Reserves(params.Name) {
		return r.runTool(r.key.Server.Redirect(params.Name, call), call)
	}
	tool, found := r.key.Server.Tool(params.Name)
	if !found {
		refusal := r.gateway.Guard.Refuse(caller, params.Name, model.Errorf(model.UnknownTool, "mcp.unknown_tool", "Unknown tool: %.100s", params.Name))
		return wire.Errorf(wire.InvalidParams, "%v", refusal)
	}
	// The schema of a hidden tool is not the caller's to learn.
	if r.stateless && r.door == model.DoorHTTP && caller.May(tool.Info()) {
		if mismatch := r.checkParamHeaders(tool.Info().Schema.JSON()); mismatch != nil {
			return mismatch
		}
	}
	return r.runTool(tool, call)
}

func (r *request) runTool(tool op.Bound, call *op.Call) error {
	result, err := r.gateway.Guard.Call(r.ctx, tool, call)
	if err == nil {
		defer result.Release()
		// An upstream's result states its own type.
		if r.reply.bytes, err = result.AppendJSON(r.reply.bytes); err != nil || upstream.Relayed(result) {
			return err
		}
	} else if relayed, ok := errors.AsType[*wire.Error](err); ok {
		return relayed
	} else if failure := op.Coded(err); failure.Code == model.InternalError {
		return r.Revision().Fault("%s", failure.Message)
	} else {
		r.reply.bytes = op.AppendFailure(r.reply.bytes, failure)
	}
	r.finish(complete)
	return nil
}
