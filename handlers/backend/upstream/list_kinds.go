package upstream

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// sideListsTimeout is how long tools wait for the prompts and resources.
const sideListsTimeout = 10 * time.Second

// listRequest says how one list is asked for, and which members hold its entries and their keys.
type listRequest struct {
	method                  model.ListMethod
	capability, member, key string
}

var (
	toolList     = listRequest{model.ListTools, "tools", "tools", "name"}
	resourceList = listRequest{model.ListResources, "resources", "resources", "uri"}
	// sideLists may fail without taking the tools with them.
	sideLists = []listRequest{
		{model.ListPrompts, "prompts", "prompts", "name"},
		{model.ListTemplates, "resources", "resourceTemplates", "uriTemplate"},
		resourceList,
	}
)

// entries fetches one list, which is empty if the server does not have it.
func (conn *connection) entries(ctx context.Context, list listRequest) ([]model.Listed, error) {
	// Small servers often have tools and forget to declare them.
	declared := conn.offers(list.capability)
	if !declared && list != toolList {
		return nil, nil
	}
	entries, err := conn.pages(ctx, list)
	refusal, fromServer := errors.AsType[*wire.Error](err)
	switch {
	case !fromServer:
		return entries, err
	case declared && refusal.Code != wire.MethodNotFound:
		return nil, model.Problemf("upstream.list_refused", "refused %s: %s", list.method, excerpt(refusal))
	default:
		return nil, nil
	}
}

// addSideLists notes each list that fails as a gap in the offer. It fails only when the connection has.
func (conn *connection) addSideLists(ctx context.Context, offer *model.Offer) error {
	wait := sideListsTimeout
	deadline, limited := ctx.Deadline()
	if limited {
		wait = min(wait, time.Until(deadline)/3) // A survey lists twice.
	}
	sideCtx, cancel := context.WithTimeoutCause(ctx, wait, errTimeout)
	defer cancel()
	failures := make([]error, len(sideLists))
	var fetching sync.WaitGroup
	for i, list := range sideLists {
		fetching.Go(func() { *offer.List(list.method), failures[i] = conn.entries(sideCtx, list) })
	}
	fetching.Wait()
	for i, err := range failures {
		if err == nil {
			continue
		}
		if ctx.Err() != nil || conn.ctx.Err() != nil || errors.Is(err, errSessionLost) {
			return err
		}
		offer.Gaps = append(offer.Gaps, conn.upstream.gap(sideLists[i].method, err))
	}
	return nil
}

func (u *Upstream) gap(method model.ListMethod, err error) model.ListGap {
	reason := u.describe(err).Rewrite(func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") })
	warning := model.Phrasef("upstream.list_gap",
		"%s failed, so that list may be incomplete; the tools are still served (%s)", method, reason)
	return model.ListGap{Method: method, Warning: warning}
}
