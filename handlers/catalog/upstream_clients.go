package catalog

import (
	"context"
	"slices"
	"sync"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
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
	// revision is that of the stored upstream whose limits the client has.
	revision int64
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

// areCurrentIn reports whether a server was compiled from its upstreams as they are now.
func (now upstreamRevisions) areCurrentIn(server *LiveServer) bool {
	return !slices.ContainsFunc(server.tools.all, func(m mount) bool {
		stored := now[upstreamName{server.Namespace, m.name}]
		if stored == nil || m.source == nil {
			return stored != m.source
		}
		return stored.ID != m.source.ID || stored.Revision != m.source.Revision
	})
}

// Client returns the client for a stored upstream, and closes that of its earlier generation.
func (c *Catalog) Client(u *model.Upstream) *upstream.Upstream {
	c.upstreams.mu.Lock()
	defer c.upstreams.mu.Unlock()
	known, ok := c.upstreams.byID[u.ID]
	if ok && known.generation >= u.Generation {
		if known.revision < u.Revision {
			known.SetLimits(u.ConnectionLimits)
			known.revision = u.Revision
			c.upstreams.byID[u.ID] = known
		}
		return known.Upstream
	}
	if ok {
		known.Close()
	}
	// The callback keeps only the identity, so that old lists can be freed.
	identity := model.Upstream{ID: u.ID, Namespace: u.Namespace, Generation: u.Generation}
	identity.Name = u.Name
	config := c.upstreamConfig(u)
	config.Listed = func(listing upstream.Listing) { c.onListed(&identity, listing) }
	known = generationClient{c.upstreams.pool.Upstream(config), u.Generation, u.Revision}
	known.SetLimits(u.ConnectionLimits)
	c.upstreams.byID[u.ID] = known
	return known.Upstream
}

func (c *Catalog) upstreamConfig(u *model.Upstream) upstream.Config {
	endpoint, err := secret.RevealEndpoint(c.store.Vault(), u)
	if err != nil {
		err = model.Problemf("catalog.upstream_unusable", "cannot be used: %s", op.Coded(err))
	}
	config := upstream.Config{
		Namespace: u.Namespace, Name: u.Name, Keyring: c.backends.Keyring, Endpoint: endpoint, Unusable: err,
	}
	if endpoint.TLS == nil || err != nil {
		return config
	}
	secured, err := c.backends.WithTLS(endpoint.TLS)
	config.Unusable = err
	if err == nil {
		config.HTTP = secured.Streaming()
	}
	return config
}

// tidyUpstreams closes the clients of deleted upstreams, and stops those that no live server uses any more.
func (c *Catalog) tidyUpstreams(old, next *snapshot) {
	c.upstreams.mu.Lock()
	defer c.upstreams.mu.Unlock()
	was, is := old.mounted(), next.mounted()
	stored := map[string]bool{}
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
		if m.needsLists() {
			next.toRetry = append(next.toRetry, m.resources.Upstream)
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

// SessionInUse reports whether an upstream holds a connection for one client's session.
func (c *Catalog) SessionInUse(id op.SessionID) bool { return c.upstreams.pool.InUse(id) }

// WatchAnnouncements calls fn when an upstream of a server has announced a change that left its
// stored lists the same. fn must not block.
func (c *Catalog) WatchAnnouncements(fn func(*LiveServer, model.Lists)) {
	c.upstreams.mu.Lock()
	defer c.upstreams.mu.Unlock()
	c.upstreams.listeners = append(c.upstreams.listeners, fn)
}

// onListed stores the lists that a client has fetched by itself. If they are unchanged although the upstream
// announced a change, no recompiling will notify anyone, so the announcement is passed on.
func (c *Catalog) onListed(u *model.Upstream, listing upstream.Listing) {
	changed, err := c.storeLists(context.Background(), u, FetchedLists{Listing: listing})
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
	mountsIt := func(m mount) bool { return m.source != nil && m.source.ID == u.ID }
	for _, server := range current.byID {
		if slices.ContainsFunc(server.tools.all, mountsIt) {
			for _, listener := range listeners {
				listener(server, listing.Announced)
			}
		}
	}
}
