// Package catalog holds every server compiled for serving, and follows changes to the stored registry.
package catalog

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/backend/oidc"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/ratelimit"
)

// pollInterval bounds how long another process's change takes to take effect here.
const pollInterval = 250 * time.Millisecond

// Catalog holds every server compiled, so that serving a call never reads the database.
type Catalog struct {
	// Meaning serves search_tools. Set it before Start.
	Meaning *meaning.Service

	store     *db.Store
	ops       *op.Operations
	backends  *backend.Client
	directory *nacos.Directory
	upstreams upstreams
	tokens    *accessTokens
	limits    *ratelimit.Limits
	log       *slog.Logger

	// current is nil until Start: a command that serves nothing compiles nothing.
	current    atomic.Pointer[snapshot]
	refreshing sync.Mutex
	watchers   []func(before, after *LiveServer)

	stop       context.CancelFunc
	background sync.WaitGroup
}

type snapshot struct {
	tick      int64
	byKey     map[string]*LiveServer
	byID      map[string]*LiveServer
	upstreams upstreamRevisions
	people    *people
	// toRetry holds the upstreams that a live server uses and whose lists have yet to be fetched successfully.
	toRetry []*upstream.Upstream
}

// storedServer is what a LiveServer is compiled from.
type storedServer struct {
	server   model.Server
	keys     []model.Key
	switches []model.Switch
	prefixes model.Prefixes
	access   model.AccessRules
	people   *people
	issuer   *model.Issuer
	verifier *oidc.Issuer
	// bindings are read only when the live release or one of its upstreams has changed. Otherwise tools is set.
	bindings []model.Binding
	tools    *toolSet
}

// New makes a catalog that offers ops as its built-in tools. It is empty until Start.
func New(
	store *db.Store, ops *op.Operations, backends *backend.Client, pool *upstream.Pool, log *slog.Logger,
) *Catalog {
	return &Catalog{
		store: store, ops: ops, backends: backends, log: log, stop: func() {},
		directory: nacos.NewDirectory(backends, log),
		tokens:    newAccessTokens(store.Vault().Derive),
		limits:    ratelimit.New(),
		upstreams: upstreams{pool: pool, byID: map[string]generationClient{}},
	}
}

// Start compiles every server, and from then until Close follows changes by any process.
func (c *Catalog) Start(ctx context.Context) error {
	c.current.Store(&snapshot{tick: -1})
	if err := c.refresh(ctx); err != nil {
		return err
	}
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	c.background.Go(func() { c.poll(ctx) })
	c.background.Go(func() { c.recordKeyUse(ctx) })
	c.background.Go(func() { c.limits.Share(ctx, c.store, c.log) })
	c.background.Go(func() { c.watchUpstreams(ctx) })
	return nil
}

// Close stops following changes.
func (c *Catalog) Close() {
	c.stop()
	c.background.Wait()
	c.directory.Close()
}

// Server finds a server by its unique key, or returns nil.
func (c *Catalog) Server(uniqueKey string) *LiveServer { return c.current.Load().byKey[uniqueKey] }

// Authenticate returns the key that a secret opens on a server. An unknown server and a wrong,
// revoked or expired key all give nil.
func (c *Catalog) Authenticate(uniqueKey, secret string) *LiveKey {
	hash := model.HashOf(secret)
	if server := c.Server(uniqueKey); server != nil {
		return server.authenticate(hash)
	}
	return nil
}

// KeysWithSecret returns the keys that a secret opens on any server.
func (c *Catalog) KeysWithSecret(secret string) []*LiveKey {
	var keys []*LiveKey
	hash := model.HashOf(secret)
	for _, server := range c.current.Load().byKey {
		if key := server.authenticate(hash); key != nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// Watch calls fn after each change to a server; before is nil for a new server and after for a
// deleted one. fn must not block.
func (c *Catalog) Watch(fn func(before, after *LiveServer)) {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	c.watchers = append(c.watchers, fn)
}

func (c *Catalog) poll(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	failing := false
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-c.store.Changes():
		}
		err := c.refresh(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			c.log.Error("cannot read the registry; serving the last good state", "error", err)
		}
		failing = err != nil
		for _, u := range c.current.Load().toRetry {
			u.Freshen(true)
		}
	}
}

// Refresh makes committed changes take effect in this process. After a failure, the next poll tries again.
func (c *Catalog) Refresh(ctx context.Context) {
	if err := c.refresh(ctx); err != nil {
		c.log.Error("a change is saved but not live yet", "error", err)
	}
}

// refresh compiles the servers that have changed, and only those.
func (c *Catalog) refresh(ctx context.Context) error {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	old := c.current.Load()
	if old == nil {
		return nil
	}
	next := &snapshot{byKey: map[string]*LiveServer{}, byID: map[string]*LiveServer{}}
	var changed []*storedServer
	err := c.store.Read(ctx, func(tx *db.Tx) (err error) {
		next.tick, err = tx.CatalogTick()
		if err != nil || next.tick == old.tick {
			return err
		}
		changed, err = readChanged(tx, old, next)
		return err
	})
	if err != nil || next.tick == old.tick {
		return err
	}

	for _, stored := range changed {
		if stored.tools == nil {
			stored.tools = c.compile(stored.server.Namespace, stored.bindings)
		}
		stored.verifier = c.verifierFor(stored.issuer, old.byID[stored.server.ID])
		next.add(newLiveServer(stored, old.byID[stored.server.ID], c.limits))
	}
	c.tidyUpstreams(old, next)
	if err := c.discover(ctx, next.byID); err != nil {
		return err
	}
	c.current.Store(next)
	c.upstreams.pool.EndRevoked()

	for _, watcher := range c.watchers {
		for _, stored := range changed {
			watcher(old.byID[stored.server.ID], next.byID[stored.server.ID])
		}
		for id, before := range old.byID {
			if next.byID[id] == nil {
				watcher(before, nil)
			}
		}
	}
	return nil
}

// readChanged carries unchanged servers from old into next, and returns the others as stored.
func readChanged(tx *db.Tx, old, next *snapshot) ([]*storedServer, error) {
	servers, err := tx.EveryServer()
	if err != nil {
		return nil, err
	}
	if next.upstreams, err = readUpstreamRevisions(tx); err != nil {
		return nil, err
	}
	if next.people, err = readPeople(tx, old.people); err != nil {
		return nil, err
	}
	var changed []*storedServer
	for _, server := range servers {
		before := old.byID[server.ID]
		sameTools := sameRelease(before, &server) && next.upstreams.areCurrentIn(before)
		if sameTools && before.Revision == server.Revision && !before.outlived(next.people) {
			next.add(before)
			continue
		}
		stored := &storedServer{server: server, people: next.people}
		if stored.keys, err = tx.Keys(server.ID); err != nil {
			return nil, err
		}
		setting, err := tx.IssuerSetting(server.ID)
		if err != nil {
			return nil, err
		}
		stored.issuer = setting.Issuer
		access, err := tx.AccessSetting(server.ID)
		if err != nil {
			return nil, err
		}
		stored.access = access.Rules
		if stored.switches, err = tx.Switches(server.ID); err != nil {
			return nil, err
		}
		if stored.prefixes, err = tx.Prefixes(server.ID); err != nil {
			return nil, err
		}
		if sameTools && maps.EqualFunc(before.prefixes, stored.prefixes, slices.Equal) {
			stored.tools = before.tools
		} else if stored.bindings, err = tx.Bindings(server.ID, server.LiveRelease); err != nil {
			return nil, err
		}
		changed = append(changed, stored)
	}
	return changed, nil
}

// sameRelease reports whether before's compiled tools can be reused. A release never changes once it is made.
func sameRelease(before *LiveServer, now *model.Server) bool {
	return before != nil && before.LiveRelease == now.LiveRelease
}

func (s *snapshot) add(server *LiveServer) {
	s.byKey[server.UniqueKey] = server
	s.byID[server.ID] = server
}
