package catalog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
)

// listsTimeout is how long saving or publishing waits for an upstream's lists.
const listsTimeout = 20 * time.Second

var errSlowLists = fmt.Errorf("gave no lists within %s", listsTimeout)

// FetchedLists is the outcome of fetching an upstream's lists.
type FetchedLists struct {
	upstream.Listing
	// Problem is empty when that worked. lastWords is the end of a failed command's stderr.
	Problem, LastOutput string
}

func fetchLists(ctx context.Context, client *upstream.Upstream) FetchedLists {
	ctx, cancel := context.WithTimeoutCause(ctx, listsTimeout, errSlowLists)
	defer cancel()
	listing, err := client.Survey(ctx)
	if err == nil {
		return FetchedLists{Listing: listing}
	}
	output := client.Output()
	return FetchedLists{Problem: err.Error(), LastOutput: strings.Join(output[max(len(output)-3, 0):], " | ")}
}

// RefreshLists fetches the lists of stored upstreams, all at once, and stores them.
func (c *Catalog) RefreshLists(ctx context.Context, sources ...*model.Upstream) error {
	failures := make([]error, len(sources))
	var fetching sync.WaitGroup
	for i, u := range sources {
		fetching.Go(func() { _, failures[i] = c.record(ctx, u, fetchLists(ctx, c.Client(u))) })
	}
	fetching.Wait()
	return cmp.Or(failures...)
}

// record stores a survey if it says something new about the generation that was surveyed.
func (c *Catalog) record(ctx context.Context, surveyed *model.Upstream, found FetchedLists) (changed bool, err error) {
	merge := func(tx *db.Tx) (*model.Upstream, error) {
		stored, err := tx.Upstream(surveyed.Namespace, surveyed.Name)
		if model.CodeOf(err) == model.NotFound {
			return nil, nil
		} else if err != nil || stored.ID != surveyed.ID || stored.Generation != surveyed.Generation || !found.Update(&stored) {
			return nil, err
		}
		return &stored, nil
	}
	if news, err := db.Get(ctx, c.store, merge); news == nil {
		return false, err
	}
	err = c.store.Write(ctx, func(tx *db.Tx) error {
		news, err := merge(tx)
		if news == nil {
			return err
		}
		return tx.SaveUpstream(news)
	})
	c.Refresh(ctx)
	return err == nil, err
}

// Update brings u in line with the survey, and reports whether that changed it. A failure keeps the lists.
func (s FetchedLists) Update(u *model.Upstream) (changed bool) {
	if changed, u.ListProblem = u.ListProblem != s.Problem, s.Problem; s.Problem != "" {
		return changed
	}
	old, next, now := u.Offer, s.Offer, model.Now()
	if s.Private {
		next.Resources = old.Resources
	}
	if !s.Surveyed {
		next.Tools = withConditional(next.Tools, old.Tools)
	}
	next.Tools, next.Prompts = dated(next.Tools, old.Tools, now), dated(next.Prompts, old.Prompts, now)
	next.Resources, next.Templates = dated(next.Resources, old.Resources, now), dated(next.Templates, old.Templates, now)
	before, _ := json.Marshal(old) // Both were read from JSON.
	after, _ := json.Marshal(next)
	if u.ListedAt != 0 && bytes.Equal(before, after) {
		return changed
	}
	u.Offer, u.ListedAt = next, now
	return true
}

// withConditional keeps, at the end, the tools that only some connections are shown.
func withConditional(fetched, stored []model.Listed) []model.Listed {
	tools := slices.Clone(fetched)
	for _, tool := range stored {
		if !tool.Conditional {
			continue
		}
		if at := slices.IndexFunc(tools, func(t model.Listed) bool { return t.Key == tool.Key }); at >= 0 {
			tool.Listing, tools = tools[at].Listing, slices.Concat(tools[:at], tools[at+1:])
		}
		tools = append(tools, tool)
	}
	return tools
}

func dated(fetched, stored []model.Listed, now model.Time) []model.Listed {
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
	return fetchLists(ctx, c.Client(u))
}

// FetchUnsavedLists is FetchLists for an upstream whose endpoint is not stored yet, and so has no client.
func (c *Catalog) FetchUnsavedLists(ctx context.Context, u *model.Upstream) FetchedLists {
	client := c.upstreams.pool.Upstream(c.upstreamConfig(u))
	defer client.Close()
	return fetchLists(ctx, client)
}
