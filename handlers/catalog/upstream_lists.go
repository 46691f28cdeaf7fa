package catalog

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
)

// listsTimeout is how long saving or publishing waits for an upstream's lists.
const listsTimeout = 20 * time.Second

var errSlowLists = model.Problemf("catalog.upstream_lists_slow", "gave no lists within %s", listsTimeout)

// FetchedLists is the outcome of fetching an upstream's lists.
type FetchedLists struct {
	upstream.Listing
	// Problem is zero when that worked.
	Problem model.Phrase
	// LastOutput is the end of a failed command's stderr.
	LastOutput string
	// chosen is set when a person asked that their own credential be used.
	chosen bool
}

func fetchLists(ctx context.Context, client *upstream.Upstream, caller *op.Caller) FetchedLists {
	ctx, cancel := context.WithTimeoutCause(ctx, listsTimeout, errSlowLists)
	defer cancel()
	listing, err := client.Survey(ctx, caller)
	if err == nil {
		return FetchedLists{Listing: listing}
	}
	output := client.Output()
	// The problem may quote any bytes of the upstream, and is stored as JSON.
	problem := model.PhraseOf(err).Rewrite(func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") })
	return FetchedLists{Problem: problem, LastOutput: strings.Join(output[max(len(output)-3, 0):], " | ")}
}

// RefreshLists fetches the lists of stored upstreams, all at once, and stores them.
func (c *Catalog) RefreshLists(ctx context.Context, sources ...*model.Upstream) error {
	failures := make([]error, len(sources))
	var fetching sync.WaitGroup
	for i, u := range sources {
		fetching.Go(func() { _, failures[i] = c.storeLists(ctx, u, c.FetchLists(ctx, u)) })
	}
	fetching.Wait()
	return cmp.Or(failures...)
}

// storeLists stores what was fetched from source, unless it is nothing new or source has been redefined since.
func (c *Catalog) storeLists(ctx context.Context, source *model.Upstream, found FetchedLists) (bool, error) {
	// current returns nil when source is no longer as it was.
	current := func(tx *db.Tx) (*model.Upstream, error) {
		stored, err := tx.Upstream(source.Namespace, source.Name)
		if model.CodeOf(err) == model.NotFound {
			return nil, nil
		}
		if err != nil || stored.ID != source.ID || stored.Generation != source.Generation {
			return nil, err
		}
		return &stored, nil
	}
	// Another node may have stored the same lists first, and this one must serve them all the same.
	defer c.Refresh(ctx)
	// Lists seldom change, so a read comes first and usually spares the write.
	stored, err := db.Get(ctx, c.store, current)
	if stored == nil || !found.update(stored) {
		return false, err
	}
	err = c.store.Write(ctx, func(tx *db.Tx) error {
		stored, err := current(tx)
		if stored == nil {
			return err
		}
		return found.Store(tx, stored)
	})
	return err == nil, err
}

// update brings u in line with what was fetched, and reports whether that changed it. A failure keeps the lists.
func (f FetchedLists) update(u *model.Upstream) (changed bool) {
	if u.Connection != "" && !f.mayReplace(&u.Offer) {
		return false
	}
	// A routine check that was overtaken would bring back the lists from before the change.
	if f.CheckedAt != 0 && f.CheckedAt < u.ListedAt {
		return false
	}
	changed = u.ListProblem.Text != f.Problem.Text || u.ListProblem.ID != f.Problem.ID
	u.ListProblem = f.Problem
	if f.Problem.Text != "" {
		return changed
	}
	old, next := u.Offer, withoutPrivate(f.Offer)
	for _, gap := range f.Gaps {
		*next.List(gap.Method) = *old.List(gap.Method)
	}
	if f.Private {
		next.Resources = old.Resources
		next.Gaps = append(gapsIn(next, model.ListPrompts, model.ListTemplates), gapsIn(old, model.ListResources)...)
	}
	// Instructions come only with the handshake, so an older connection repeats those that have been replaced.
	if next.Instructions == old.Instructions || next.OpenedAt <= old.GreetedAt {
		next.Instructions = old.Instructions
		next.GreetedAt = old.GreetedAt
	}
	if !f.Surveyed {
		next.Tools = withConditional(next.Tools, old.Tools)
	}
	now := model.Now()
	next.Tools = withSince(next.Tools, old.Tools, now)
	next.Prompts = withSince(next.Prompts, old.Prompts, now)
	next.Resources = withSince(next.Resources, old.Resources, now)
	next.Templates = withSince(next.Templates, old.Templates, now)
	before, _ := json.Marshal(old) // Both were read from JSON.
	after, _ := json.Marshal(next)
	if u.ListedAt != 0 && bytes.Equal(before, after) {
		return changed
	}
	u.Offer = next
	u.ListedAt = now
	return true
}

func gapsIn(offer model.Offer, methods ...model.ListMethod) []model.ListGap {
	other := func(gap model.ListGap) bool { return !slices.Contains(methods, gap.Method) }
	return slices.DeleteFunc(slices.Clone(offer.Gaps), other)
}

// withConditional keeps, at the end, the tools that only some connections are shown.
func withConditional(fetched, stored []model.Listed) []model.Listed {
	tools := slices.Clone(fetched)
	for _, tool := range stored {
		if !tool.Conditional {
			continue
		}
		at := slices.IndexFunc(tools, func(t model.Listed) bool { return t.Key == tool.Key })
		if at >= 0 {
			tool.Listing = tools[at].Listing
			tools = slices.Concat(tools[:at], tools[at+1:])
		}
		tools = append(tools, tool)
	}
	return tools
}

// withSince gives each entry the time at which it was first listed, which decides who wins a clash of names.
func withSince(fetched, stored []model.Listed, now model.Time) []model.Listed {
	since := map[string]model.Time{}
	for _, entry := range stored {
		since[entry.Key] = entry.Since
	}
	entries := slices.Clone(fetched)
	for i := range entries {
		entries[i].Since = cmp.Or(since[entries[i].Key], now)
	}
	return entries
}

// FetchLists fetches the lists of a stored upstream, and stores nothing.
func (c *Catalog) FetchLists(ctx context.Context, u *model.Upstream) FetchedLists {
	return fetchLists(ctx, c.Client(u), nil)
}

// FetchUnsavedLists is FetchLists for an upstream whose endpoint is not stored yet, and so has no client.
func (c *Catalog) FetchUnsavedLists(ctx context.Context, u *model.Upstream) FetchedLists {
	client := c.upstreams.pool.Upstream(c.upstreamConfig(u))
	defer client.Close()
	return fetchLists(ctx, client, nil)
}
