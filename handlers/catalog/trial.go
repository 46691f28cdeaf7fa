package catalog

import (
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
		return nil, model.Errorf(model.PermissionDenied, "catalog.trial_needs_scope",
			"trying a server needs the %s scope", model.RegistryRead)
	}
	var stored storedServer
	err := c.store.Read(ctx, func(tx *db.Tx) (err error) {
		if stored.server, err = tx.Server(caller.Namespace, uniqueKey); err != nil {
			return err
		}
		if stored.switches, err = tx.Switches(stored.server.ID); err != nil {
			return err
		}
		release := model.Draft
		if !draft {
			release = stored.server.LiveRelease
			stored.tools = c.compiledTools(&stored.server)
		}
		if stored.tools == nil {
			stored.bindings, err = tx.Bindings(stored.server.ID, release)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := c.DiscoverOnce(ctx); err != nil {
		return nil, err
	}
	if stored.tools == nil {
		stored.tools = c.compile(stored.server.Namespace, stored.bindings)
	}
	t := &Trial{LiveServer: newLiveServer(&stored, nil, c.limits), guard: c.ops.Guard, caller: *caller}
	t.caller.Server = uniqueKey
	t.caller.LogBodies = t.LogBodies
	t.caller.Roaming = false
	notHeld := func(s model.Scope) bool { return !caller.Scopes.Allow(s) }
	t.caller.Scopes = slices.DeleteFunc(slices.Clone(model.KeyScopes), notHeld)
	return t, nil
}

// Infos describes every tool, enabled or not.
func (t *Trial) Infos() []*op.Info {
	infos := infosOfTools(t.tools.list)
	for i, info := range infos {
		tool, _ := t.Tool(info.Name)
		infos[i] = tool.Info()
	}
	if t.reader != nil {
		infos = append(infos, t.reader.Info())
	}
	return infos
}

// Selection describes the tools that one entry selects. An upstream's entry needs its Source.
func (c *Catalog) Selection(entry model.Binding) []*op.Info { return c.Infos([]model.Binding{entry}) }

func infosOfTools(tools []op.Tool) []*op.Info {
	infos := make([]*op.Info, len(tools))
	for i, tool := range tools {
		infos[i] = tool.Info()
	}
	return infos
}

// UsesOwnCredential reports whether a call of the tool would reach into the person's own account.
func (t *Trial) UsesOwnCredential(ctx context.Context, tool op.Bound) bool {
	return t.guard.UsesOwnCredential(ctx, &t.caller, tool.Info())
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
	attempt := &Attempt{Outcome: model.OutcomeOK}
	start := time.Now()
	result, err := t.guard.Call(ctx, tool, &op.Call{Caller: &t.caller, Arguments: arguments, Sent: &attempt.Sent})
	attempt.Elapsed = time.Since(start)
	if err == nil {
		defer result.Release()
		attempt.Result, err = result.AppendJSON(nil)
		if result.IsError() {
			attempt.Outcome = model.OutcomeToolError
		}
	}
	if err != nil {
		attempt.Failure = op.Coded(err)
		attempt.Result = op.AppendFailure(nil, attempt.Failure)
		attempt.Outcome = attempt.Failure.Code
	}
	return attempt
}
