package catalog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Trial is a server's live release or its draft, as a person tries it out.
type Trial struct {
	*LiveServer
	guard  *op.Guard
	caller op.Caller
}

// Trial opens a server of the caller's namespace. Its calls are the caller's own, but have at most
// the rights that a key can hold, so that they do nothing that a client could not.
func (c *Catalog) Trial(ctx context.Context, caller *op.Caller, uniqueKey string, draft bool) (*Trial, error) {
	if !caller.Scopes.Allow(model.RegistryRead) {
		return nil, model.Errorf(model.PermissionDenied, "registry.trying_server_needs_scope", "trying a server needs the %s scope", model.RegistryRead)
	}
	var stored storedServer
	var compiled *toolSet
	err := c.store.Read(ctx, func(tx *db.Tx) (err error) {
		if stored.server, err = tx.Server(caller.Namespace, uniqueKey); err != nil {
			return err
		}
		if stored.switches, err = tx.Switches(stored.server.ID); err != nil {
			return err
		}
		if draft {
			stored.bindings, err = tx.Bindings(stored.server.ID, model.Draft)
		} else if compiled = c.compiledTools(&stored.server); compiled == nil {
			stored.bindings, err = tx.Bindings(stored.server.ID, stored.server.LiveRelease)
		}
		return err
	})
	if err = cmp.Or(err, c.DiscoverOnce(ctx)); err != nil {
		return nil, err
	}
	if compiled == nil {
		compiled = c.compile(stored.server.Namespace, stored.bindings)
	}
	t := &Trial{LiveServer: newLiveServer(&stored, compiled, nil), guard: c.ops.Guard, caller: *caller}
	t.caller.Server, t.caller.LogBodies, t.caller.Roaming = uniqueKey, t.LogBodies, false
	t.caller.Scopes = slices.DeleteFunc(slices.Clone(model.KeyScopes), func(s model.Scope) bool { return !caller.Scopes.Allow(s) })
	return t, nil
}

// Infos describes every tool, enabled or not.
func (t *Trial) Infos() []*op.Info { return infosOfTools(t.tools.list) }

// Selection describes the tools that one entry selects. An upstream's entry needs its Source.
func (c *Catalog) Selection(entry model.Binding) []*op.Info { return c.Infos([]model.Binding{entry}) }

func infosOfTools(tools []op.Tool) []*op.Info {
	infos := make([]*op.Info, len(tools))
	for i, tool := range tools {
		infos[i] = tool.Info()
	}
	return infos
}

// Attempt is what came of one call.
type Attempt struct {
	// Result is the CallToolResult that a client would get, also for a failure.
	Result  jsontext.Value
	Outcome model.Code
	Failure *model.Error
	Elapsed time.Duration
	// Sent has no method unless an HTTP request was made.
	Sent op.SentRequest
}

// Call calls a tool through the guard.
func (t *Trial) Call(ctx context.Context, tool op.Bound, arguments jsontext.Value) *Attempt {
	attempt, start := &Attempt{Outcome: model.OutcomeOK}, time.Now()
	result, err := t.guard.Call(ctx, tool, &op.Call{Caller: &t.caller, Arguments: arguments, Sent: &attempt.Sent})
	attempt.Elapsed = time.Since(start)
	if err == nil {
		defer result.Release()
		if attempt.Result, err = result.AppendJSON(nil); result.IsError() {
			attempt.Outcome = model.OutcomeToolError
		}
	}
	if err != nil {
		attempt.Failure = op.Coded(err)
		attempt.Result, attempt.Outcome = op.AppendFailure(nil, attempt.Failure), attempt.Failure.Code
	}
	return attempt
}
