package op

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/tracing"
	"github.com/catflap/catflap/handlers/wire"
)

// Observer is told of every call and refusal. It must not block.
type Observer func(model.Call)

// Guard stands between every door and every tool.
type Guard struct {
	// Connections must be set before a tool that has a connection is called.
	Connections Connections

	log       *slog.Logger
	observers []Observer
}

// NewGuard makes the guard.
func NewGuard(log *slog.Logger, observers ...Observer) *Guard {
	return &Guard{log: log, observers: observers}
}

// Call checks permission, the enable switch, the rate limit, confirmation and the arguments, in that order,
// then runs the tool and records the outcome. Its error is a *model.Error or a relayed *wire.Error.
func (g *Guard) Call(ctx context.Context, tool Bound, call *Call) (Result, error) {
	start := time.Now()
	info := tool.Info()
	caller := call.Caller
	// Reads made by the console are not logged: each page view would add rows to the log being read.
	quiet := info.ReadOnly() && caller.Server == "" && caller.Door != model.DoorCLI
	span := tracing.Current(ctx)
	if call.Client == nil && !quiet { // An MCP request has its span already.
		ctx, span = tracing.Tool(ctx, info.Name)
		defer span.End()
	}
	result, err := admitAndRun(ctx, tool, call)
	if err == nil && quiet {
		return result, nil
	}

	record := caller.record(info.Name, start)
	record.ReturnedBytes = int64(call.returned)
	record.SentBytes = int64(call.sent)
	private := g.isPrivate(ctx, caller, info)
	keepBodies := caller.LogBodies && !info.Unlogged && !private
	if err != nil {
		err = g.classify(ctx, err, info.Name)
		failure := Coded(err)
		record.Outcome = failure.Code
		record.Message = loggedMessage(failure, keepBodies)
		record.Reason = loggedReason(failure)
	} else if result.IsError() {
		record.Outcome = model.OutcomeToolError
		reason := toolErrorReason(result)
		record.Message = reason.Text
		record.Reason = &reason
	}
	if private && (record.Outcome == model.OutcomeToolError || err != nil && mayQuoteCall(err)) {
		record.Message = reasonWithheld.Text
		record.Reason = &reasonWithheld
	}
	if record.Outcome != model.OutcomeOK {
		span.Fail(string(record.Outcome))
	}
	if keepBodies {
		record.Arguments = maskedBody(call.Arguments)
		if err == nil {
			body, _ := result.AppendJSON(nil) // The door reports the same failure when it encodes.
			record.Result = maskedBody(body)
		}
	}
	g.observe(record)
	return result, err
}

// Refuse records a call that never reached a tool (a wrong key, an unknown name) and returns refusal.
func (g *Guard) Refuse(caller *Caller, tool string, refusal *model.Error) error {
	record := caller.record(shorten(tool, maxLoggedName), time.Now())
	record.Outcome = refusal.Code
	record.Message = shorten(refusal.Message, maxLoggedMessage)
	record.Reason = loggedReason(refusal)
	g.observe(record)
	return refusal
}

func (g *Guard) observe(record model.Call) {
	for _, observer := range g.observers {
		observer(record)
	}
}

func (c *Caller) record(tool string, start time.Time) model.Call {
	return model.Call{
		At: model.TimeOf(start), Micros: time.Since(start).Microseconds(), Outcome: model.OutcomeOK,
		Namespace: c.Namespace, Server: c.Server, Tool: tool, Actor: c.Actor, UserID: c.UserID, Door: c.Door,
	}
}

func admitAndRun(ctx context.Context, tool Bound, call *Call) (_ Result, err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			// Never shown: classify logs it, and answers with an internal error.
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	info := tool.Info()
	caller := call.Caller
	if err := admit(caller, tool); err != nil {
		return nil, err
	}
	if len(call.Arguments) == 0 || call.Arguments.Kind() == 'n' {
		call.Arguments = jsontext.Value("{}")
	}
	call.Arguments = info.Schema.listed().Restore(call.Arguments)
	if err := info.Schema.check(ctx, call, func() error { return checkConfirmed(tool, call) }); err != nil {
		return nil, err
	}
	return runLeased(ctx, tool, call)
}

// admit makes the checks that do not depend on the arguments.
func admit(caller *Caller, tool Bound) error {
	info := tool.Info()
	switch {
	case !caller.Scopes.Allow(info.Scope):
		return model.Errorf(model.PermissionDenied, "op.needs_scope", "%s needs the %s scope", info.Name, info.Scope)
	case !caller.May(info):
		return NotAllowed(caller, info)
	case tool.Disabled:
		return Disabled(info)
	default:
		return checkRate(caller)
	}
}

func checkRate(caller *Caller) error {
	wait := caller.Limiter.Take()
	if wait > 0 {
		return model.Errorf(model.RateLimited, "op.rate_limited",
			"this key is over its rate limit; try again in %.0f s", math.Ceil(wait.Seconds()))
	}
	wait = caller.PersonLimiter.Take()
	if wait > 0 {
		return model.Errorf(model.RateLimited, "op.person_rate_limited",
			"you are over your rate limit on this server; try again in %.0f s", math.Ceil(wait.Seconds()))
	}
	return nil
}

// Disabled refuses a tool that a switch has turned off.
func Disabled(info *Info) error {
	return model.Errorf(model.ToolDisabled, "op.disabled", "%s is disabled on this server", info.Name)
}

// NotAllowed refuses a tool that the caller's rights do not cover.
func NotAllowed(caller *Caller, info *Info) error {
	if caller.UserID != "" {
		return model.Errorf(model.PermissionDenied, "op.person_not_allowed",
			"your access to this server, or this key, does not cover %s", info.Name)
	}
	return model.Errorf(model.PermissionDenied, "op.not_allowed", "this key is not allowed to call %s", info.Name)
}

// classify keeps errors that are fit to show, and logs and hides the rest.
func (g *Guard) classify(ctx context.Context, err error, tool string) error {
	if relayed, ok := errors.AsType[*wire.Error](err); ok {
		return relayed
	}
	if model.CodeOf(err) == model.InternalError && ctx.Err() != nil {
		return model.Errorf(model.Cancelled, "op.cancelled", "the call was cancelled")
	}
	failure := Coded(err)
	if failure.Code == model.InternalError || failure.Code == model.SaveFailed {
		g.log.ErrorContext(ctx, "call failed", "tool", tool, "code", failure.Code, "cause", failure.Cause)
	}
	return failure
}
