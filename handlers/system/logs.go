package system

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// ListCalls pages through the call log.
type ListCalls struct {
	model.CallFilter
	model.Cursor
}

// CallPage is a page of the call log, newest first.
type CallPage struct {
	Calls []model.Call `json:"calls"`
	model.Neighbours
	// Dropped is how many calls this process could not log, in any namespace.
	Dropped int64 `json:"dropped,omitzero"`
}

// Spec implements op.Input.
func (ListCalls) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_calls", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List tool calls and refusals, newest first, with outcome and duration. Pass the reply's " +
			"older as before for the next page.",
	}
}

// Run implements op.Input.
func (in ListCalls) Run(ctx context.Context, s *Service, r *op.Request) (page CallPage, err error) {
	if err := s.narrowToCaller(ctx, r, &in.LogFilter); err != nil {
		return page, err
	}
	page.Calls, page.Neighbours, err = s.calls.Calls(ctx, r.Namespace(), in.CallFilter, in.Cursor)
	for i := range page.Calls {
		call := &page.Calls[i]
		call.HasArguments = call.HasArguments && s.mayReadBodies(r.Caller, call)
		removeBodies(call)
	}
	page.Dropped = s.calls.Dropped()
	return page, err
}

// removeBodies reports whether the call had any. A message's later lines quote the backend's reply.
func removeBodies(call *model.Call) bool {
	summary, _, quoted := strings.Cut(call.Message, "\n")
	had := quoted || call.Arguments != "" || call.Result != ""
	call.Message = summary
	call.Arguments = ""
	call.Result = ""
	return had
}

func checkPeriod(period model.Period) error {
	if period.Until != 0 && period.Until <= period.Since {
		return model.Invalid("until", "system.log_order", "should be later than since")
	}
	return nil
}

// narrowToCaller keeps a filter to what the caller may see, and turns its user's name into an id.
func (s *Service) narrowToCaller(ctx context.Context, r *op.Request, filter *model.LogFilter) (err error) {
	filter.Hidden = s.hiddenFrom(r.Caller)
	filter.Period, err = visiblePeriod(ctx, r, filter.Period)
	if err != nil {
		return err
	}
	filter.User, err = r.FindUserID(ctx, filter.User)
	return err
}

// visiblePeriod leaves out what a deleted namespace of the same name logged, which may be another team's.
func visiblePeriod(ctx context.Context, r *op.Request, period model.Period) (model.Period, error) {
	if err := checkPeriod(period); err != nil || r.Namespace() == "" || r.Caller.Scopes.Allow(model.Host) {
		return period, err
	}
	err := r.Read(ctx, func(tx *db.Tx) error {
		namespace, err := tx.Namespace(r.Namespace())
		period.Since = max(period.Since, namespace.CreatedAt)
		return err
	})
	return period, err
}

// GetCall reads one call.
type GetCall struct {
	ID int64 `json:"id" jsonschema:"required,minimum=1" doc:"Id of the call, from registry_list_calls."`
}

// CallDetail is a call with the bodies that its server keeps.
type CallDetail struct {
	Call model.Call `json:"call"`
	// BodiesWithheld is set when the call has bodies that the caller may not read.
	BodiesWithheld bool `json:"bodiesWithheld,omitzero"`
}

// Spec implements op.Input.
func (GetCall) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_call", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Read one logged call. Its arguments and result are there if its server keeps bodies and you " +
			"also have the web.read scope, or admin for a registry_* tool.",
	}
}

// Run implements op.Input.
func (in GetCall) Run(ctx context.Context, s *Service, r *op.Request) (detail CallDetail, err error) {
	visible, err := visiblePeriod(ctx, r, model.Period{})
	if err != nil {
		return detail, err
	}
	detail.Call, err = s.calls.Call(ctx, r.Namespace(), in.ID)
	if err == nil && detail.Call.At < visible.Since || detail.Call.Server == "" &&
		slices.Contains(s.hiddenFrom(r.Caller), detail.Call.Tool) {
		return CallDetail{}, model.Missing("call", strconv.FormatInt(in.ID, 10))
	}
	if !s.mayReadBodies(r.Caller, &detail.Call) {
		detail.BodiesWithheld = removeBodies(&detail.Call)
		detail.Call.HasArguments = false
	}
	return detail, err
}

// mayReadBodies is strict because bodies may hold chats and memories, or what only an administrator may ask for.
func (s *Service) mayReadBodies(caller *op.Caller, call *model.Call) bool {
	operation := s.all.Find(call.Tool)
	if operation != nil && operation.Info().LoggedForAdministrators() {
		return caller.Scopes.Allow(model.Admin)
	}
	return caller.Scopes.Allow(model.WebRead)
}

// GetCallRetention reads how much the call log keeps.
type GetCallRetention struct{}

// Spec implements op.Input.
func (GetCallRetention) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_call_retention", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Read how long and how large the call log may grow.",
	}
}

// Run implements op.Input.
func (GetCallRetention) Run(ctx context.Context, s *Service, _ *op.Request) (model.Retention, error) {
	return db.Get(ctx, s.store, (*db.Tx).CallRetention)
}

// SetCallRetention changes how much the call log keeps, for every namespace.
type SetCallRetention struct {
	model.Retention
	Was *model.Retention `json:"was,omitzero" doc:"The limits as you read them; nothing changes if they are no longer those."`
}

// Spec implements op.Input.
func (SetCallRetention) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_call_retention", Scope: model.Host, Effect: op.Updates,
		Description: "Set how long and how large the call log may grow, and return both limits. One that is left " +
			"out stays as it is.",
	}
}

// Run implements op.Input.
func (in SetCallRetention) Run(ctx context.Context, _ *Service, r *op.Request) (after model.Retention, err error) {
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		before, err := tx.CallRetention()
		if err != nil {
			return op.Unchanged, err
		}
		after = model.Retention{Days: cmp.Or(in.Days, before.Days), MiB: cmp.Or(in.MiB, before.MiB)}
		if err := checkUnchanged(in.Was, before); err != nil || after == before {
			return op.Unchanged, err
		}
		return "call log", tx.SetCallRetention(after)
	})
	return after, err
}
