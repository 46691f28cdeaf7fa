package registry

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
)

// upstreams holds this process's client for each stored upstream, by id.
type upstreams struct {
	pool *upstream.Pool

	mu        sync.Mutex
	byID      map[string]generationClient
	listeners []func(*LiveServer, model.Lists)
}

type generationClient struct {
	*upstream.Upstream
	generation int64
}

type upstreamName struct{ namespace, name string }

// upstreamRevisions holds the id and revision of every stored upstream.
type upstreamRevisions map[upstreamName]*model.Upstream

func readUpstreamRevisions(tx *db.Tx) (upstreamRevisions, error) {
	list, err := tx.UpstreamRevisions()
	revisions := upstreamRevisions{}
	for i, u := range list {
		revisions[upstreamName{u.Namespace, u.Name}] = &list[i]
	}
	return revisions, err
}

// stillHold reports whether a server was compiled from its upstreams as they are now.
func (now upstreamRevisions) stillHold(server *LiveServer) bool {
	return !slices.ContainsFunc(server.tools.all, func(m mount) bool {
		stored := now[upstreamName{server.Namespace, m.name}]
		if stored == nil || m.source == nil {
			return stored != m.source
		}
		return stored.ID != m.source.ID || stored.Revision != m.source.Revision
	})
}

// client returns the client for a stored upstream, and closes that of its earlier generation.
func (c *Catalog) client(u *model.Upstream) *upstream.Upstream {
	c.upstreams.mu.Lock()
	defer c.upstreams.mu.Unlock()
	known, ok := c.upstreams.byID[u.ID]
	if ok && known.generation >= u.Generation {
		return known.Upstream
	} else if ok {
		known.Close()
	}
	config, identity := c.upstreamConfig(u), model.Upstream{ID: u.ID, Namespace: u.Namespace, Generation: u.Generation}
	identity.Name = u.Name
	config.Listed = func(listing upstream.Listing) { c.listed(&identity, listing) }
	known = generationClient{c.upstreams.pool.Upstream(config), u.Generation}
	c.upstreams.byID[u.ID] = known
	return known.Upstream
}

func (c *Catalog) upstreamConfig(u *model.Upstream) upstream.Config {
	endpoint, err := revealEndpoint(c.store, u)
	if err != nil {
		err = fmt.Errorf("cannot be used: %s", op.Coded(err).Message)
	}
	return upstream.Config{Name: u.Name, Endpoint: endpoint, Unusable: err}
}

// tidyUpstreams closes the clients of deleted upstreams, and stops those that no live server uses any more.
func (c *Catalog) tidyUpstreams(old, next *snapshot) {
	c.upstreams.mu.Lock()
	defer c.upstreams.mu.Unlock()
	stored, was, is := map[string]bool{}, old.mounted(), next.mounted()
	for _, u := range next.upstreams {
		stored[u.ID] = true
	}
	for id, client := range c.upstreams.byID {
		if !stored[id] {
			client.Close()
			delete(c.upstreams.byID, id)
		} else if was[id] != nil && is[id] == nil {
			client.Stop()
		}
	}
	for _, m := range is {
		if m.inDoubt() {
			next.unlisted = append(next.unlisted, m.resources.Upstream)
		}
	}
}

func (s *snapshot) mounted() map[string]*mount {
	byID := map[string]*mount{}
	for _, server := range s.byID {
		for i, m := range server.tools.all {
			if m.source != nil {
				byID[m.source.ID] = &server.tools.all[i]
			}
		}
	}
	return byID
}

// EndSession frees what upstreams hold for one client's session.
func (c *Catalog) EndSession(id op.SessionID) { c.upstreams.pool.EndSession(id) }

// WatchAnnouncements calls fn when an upstream of a server has announced a change that left its
// stored lists the same. fn must not block.
func (c *Catalog) WatchAnnouncements(fn func(*LiveServer, model.Lists)) {
	c.upstreams.mu.Lock()
	defer c.upstreams.mu.Unlock()
	c.upstreams.listeners = append(c.upstreams.listeners, fn)
}

func (c *Catalog) listed(u *model.Upstream, listing upstream.Listing) {
	changed, err := c.record(context.Background(), u, survey{Listing: listing})
	if err != nil {
		c.log.Error("cannot store an upstream's lists", "upstream", u.Name, "error", err)
	}
	current := c.current.Load()
	if changed || listing.Announced == 0 || listing.Private || current == nil {
		return
	}
	c.upstreams.mu.Lock()
	listeners := c.upstreams.listeners
	c.upstreams.mu.Unlock()
	for _, server := range current.byID {
		if slices.ContainsFunc(server.tools.all, func(m mount) bool { return m.source != nil && m.source.ID == u.ID }) {
			for _, listener := range listeners {
				listener(server, listing.Announced)
			}
		}
	}
}

// survey is the outcome of fetching an upstream's lists.
type survey struct {
	upstream.Listing
	// problem is empty when that worked. lastWords is the end of a failed command's stderr.
	problem, lastWords string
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
