package mcp

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

var (
	listTemplates = listOf("resourceTemplates", func(o catalog.Offerings) jsontext.Value { return o.Templates })
	listPrompts   = listOf("prompts", func(o catalog.Offerings) jsontext.Value { return o.Prompts })
)

func listResources(r *request) error {
	r.key.Server.Freshen()
	r.list("resources", r.key.Resources(r))
	return nil
}

func listOf(member string, items func(catalog.Offerings) jsontext.Value) func(*request) error {
	return func(r *request) error {
		r.key.Server.Freshen()
		r.list(member, items(r.key.Offerings()))
		return nil
	}
}

func (r *request) unknownResource(uri string) error {
	code := wire.ResourceNotFound
	if r.stateless {
		code = wire.InvalidParams
	}
	failure := wire.Errorf(code, "Resource not found: %.200s", uri)
	failure.Data = wire.WithMember(nil, "uri", wire.Quote(uri))
	return failure
}

func unknownPrompt(name string) error {
	return wire.Errorf(wire.InvalidParams, "Unknown prompt: %.100s", name)
}

func readResource(r *request) error {
	params := &r.message.Params
	target := r.key.Server.Resource(params.URI)
	if target == nil {
		return r.unknownResource(params.URI)
	}
	return r.relay(target, &upstream.Request{URI: params.URI})
}

func getPrompt(r *request) error {
	params := &r.message.Params
	target := r.key.Server.Prompt(params.Name)
	if target == nil {
		return unknownPrompt(params.Name)
	}
	return r.relay(target, &upstream.Request{Name: target.Name, Arguments: params.Arguments})
}

func completeArgument(r *request) error {
	if !r.key.Server.Offers("completions") {
		return wire.Errorf(wire.MethodNotFound, "Method not found: %s", r.message.Method)
	}
	ref := wire.Member(r.message.Params.Raw, "ref")
	name := wire.Text(wire.Member(ref, "name"))
	uri := wire.Text(wire.Member(ref, "uri"))
	var target *catalog.Target
	if wire.Text(wire.Member(ref, "type")) == "ref/prompt" {
		target = r.key.Server.Prompt(name)
		if target == nil {
			return unknownPrompt(name)
		}
		ref = wire.WithMember(ref, "name", wire.Quote(target.Name))
	} else {
		target = r.key.Server.Resource(uri)
	}
	if target == nil {
		return wire.Errorf(wire.InvalidParams, "Invalid params: ref should name a prompt or a resource template")
	}
	err := r.relay(target, &upstream.Request{Ref: ref})
	// The server declares completions for all its upstreams if one has them.
	if refusal, ok := errors.AsType[*wire.Error](err); ok && refusal.Code == wire.MethodNotFound {
		r.reply.write(`{"completion":{"values":[]}}`)
		r.finish(complete)
		return nil
	}
	return err
}

func (r *request) relay(target *catalog.Target, request *upstream.Request) error {
	request.Method = r.message.Method
	request.Client = r
	request.Caller = r.key.Caller(r.door)
	return r.guarded(target, func(ctx context.Context) (op.Result, error) {
		return target.Upstream.Relay(ctx, request)
	})
}

// requestAsTool presents a resource or prompt request as a tool, so that the guard applies the key's
// scopes and rate limit to it, and logs it.
type requestAsTool struct {
	info *op.Info
	run  func(context.Context) (op.Result, error)
}

func (e requestAsTool) Info() *op.Info { return e.info }

func (e requestAsTool) Run(ctx context.Context, _ *op.Call) (op.Result, error) { return e.run(ctx) }

// guarded runs a request through the guard and appends its result to the reply. A failure becomes
// a JSON-RPC error, because only a tool's result has an isError flag.
func (r *request) guarded(target *catalog.Target, run func(context.Context) (op.Result, error)) error {
	result, err := r.callGuard(op.Bound{Tool: requestAsTool{target.Info, run}},
		&op.Call{Caller: r.key.Caller(r.door), Arguments: r.message.Params.Raw})
	if failure, coded := errors.AsType[*model.Error](err); coded {
		refusal := r.Revision().Fault("%s", failure.Message)
		refusal.Data = wire.WithMember(nil, "code", wire.Quote(string(failure.Code)))
		return refusal
	}
	if err != nil {
		return err
	}
	defer result.Release()
	r.reply.bytes, err = result.AppendJSON(r.reply.bytes)
	return err
}
