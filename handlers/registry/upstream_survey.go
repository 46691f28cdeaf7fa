package registry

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
	"github.com/catflap/catflap/handlers/op"
)

// surveyTimeout is how long saving or publishing waits for an upstream's lists.
const surveyTimeout = 20 * time.Second

var errSlowSurvey = fmt.Errorf("gave no lists within %s", surveyTimeout)

// survey is the outcome of fetching an upstream's lists.
type survey struct {
	upstream.Listing
	// problem is empty when that worked. lastWords is the end of a failed command's stderr.
	problem, lastWords string
}

func surveyWith(ctx context.Context, client *upstream.Upstream) survey {
	ctx, cancel := context.WithTimeoutCause(ctx, surveyTimeout, errSlowSurvey)
	defer cancel()
	listing, err := client.Survey(ctx)
	if err == nil {
		return survey{Listing: listing}
	}
	output := client.Output()
	return survey{problem: err.Error(), lastWords: strings.Join(output[max(len(output)-3, 0):], " | ")}
}

// surveyAll fetches the lists of stored upstreams, all at once, and stores them.
func (s *Service) surveyAll(ctx context.Context, sources ...*model.Upstream) error {
	failures := make([]error, len(sources))
	var surveying sync.WaitGroup
	for i, u := range sources {
		surveying.Go(func() { _, failures[i] = s.catalog.record(ctx, u, surveyWith(ctx, s.catalog.client(u))) })
	}
	surveying.Wait()
	return cmp.Or(failures...)
}

// surveyBound is surveyAll for the upstreams that bindings name. Saving them reports any that is missing.
func (s *Service) surveyBound(ctx context.Context, r *op.Request, bindings []model.Binding) error {
	var sources []*model.Upstream
	err := r.Read(ctx, func(tx *db.Tx) error {
		for _, name := range upstreamNames(bindings) {
			if u, err := tx.Upstream(r.Namespace(), name); err == nil {
				sources = append(sources, &u)
			} else if model.CodeOf(err) != model.NotFound {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, s.surveyAll(ctx, sources...))
}

func (s *Service) surveyDraft(ctx context.Context, r *op.Request, uniqueKey string) error {
	var draft []model.Binding
	err := readServer(ctx, r, uniqueKey, func(tx *db.Tx, server *model.Server) (err error) {
		draft, err = tx.Bindings(server.ID, model.Draft)
		return err
	})
	return cmp.Or(err, s.surveyBound(ctx, r, draft))
}

func upstreamNames(bindings []model.Binding) (names []string) {
	for _, b := range bindings {
		if b.Upstream != "" && !slices.Contains(names, b.Upstream) {
			names = append(names, b.Upstream)
		}
	}
	return names
}

// record stores a survey if it says something new about the generation that was surveyed.
func (c *Catalog) record(ctx context.Context, surveyed *model.Upstream, found survey) (changed bool, err error) {
	merge := func(tx *db.Tx) (*model.Upstream, error) {
		stored, err := tx.Upstream(surveyed.Namespace, surveyed.Name)
		if model.CodeOf(err) == model.NotFound {
			return nil, nil
		} else if err != nil || stored.ID != surveyed.ID || stored.Generation != surveyed.Generation || !found.update(&stored) {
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
	c.refreshOrLog(ctx)
	return err == nil, err
}

// update brings u in line with the survey, and reports whether that changed it. A failure keeps the lists.
func (s survey) update(u *model.Upstream) (changed bool) {
	if changed, u.ListProblem = u.ListProblem != s.problem, s.problem; s.problem != "" {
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
