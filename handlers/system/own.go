package system

import (
	"context"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// ListOwnCalls pages through the calls that the caller made through servers.
type ListOwnCalls struct{ model.Cursor }

// Spec implements op.Input.
func (ListOwnCalls) Spec() op.Spec {
	return op.Spec{
		Name: "me_list_calls", Scope: model.Self, Effect: op.Reads,
		Description: "List your own tool calls on every server, newest first.",
	}
}

// Run implements op.Input.
func (in ListOwnCalls) Run(ctx context.Context, s *Service, r *op.Request) (page CallPage, err error) {
	user, err := r.User(ctx)
	if err != nil {
		return page, err
	}
	filter := model.CallFilter{EveryServer: true}
	filter.User = user.ID
	page.Calls, page.Neighbours, err = s.calls.Calls(ctx, "", filter, in.Cursor)
	for i := range page.Calls {
		removeBodies(&page.Calls[i])
	}
	return page, err
}
