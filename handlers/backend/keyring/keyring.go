// Package keyring keeps the credentials of connections in memory, gives each call its own, and refreshes them.
package keyring

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

// pollInterval bounds how long another process's change takes to take effect here.
const pollInterval = 250 * time.Millisecond

// Keyring implements backend.Keyring. It reads nothing until a call needs a connection.
type Keyring struct {
	store    *db.Store
	backends *backend.Client
	log      *slog.Logger
	site     atomic.Value

	current  atomic.Pointer[snapshot]
	reading  sync.Mutex
	renewals singleflight.Group

	life       context.Context
	stop       context.CancelFunc
	background sync.WaitGroup
}

type snapshot struct {
	tick        int64
	connections map[backend.ConnectionName]*connection
}

type connection struct {
	model.Connection
	byOwner map[string]*held
}

// New makes a keyring.
func New(store *db.Store, backends *backend.Client, log *slog.Logger) *Keyring {
	k := &Keyring{store: store, backends: backends, log: log}
	k.life, k.stop = context.WithCancel(context.Background())
	k.site.Store("")
	return k
}

// SetSite says at which URL people reach the console.
func (k *Keyring) SetSite(url string) { k.site.Store(url) }

// Site is empty in a process that serves no console.
func (k *Keyring) Site() string { return k.site.Load().(string) }

// Close stops following changes. It waits for refreshes, whose new tokens would otherwise be lost.
func (k *Keyring) Close() {
	k.reading.Lock()
	k.stop()
	k.reading.Unlock()
	k.background.Wait()
}

// Refresh makes committed changes take effect in this process. After a failure, the next poll tries again.
func (k *Keyring) Refresh(ctx context.Context) {
	if k.current.Load() == nil {
		return
	}
	if _, err := k.read(ctx); err != nil && ctx.Err() == nil {
		k.log.Debug("cannot read the connections", "error", err)
	}
}

func (k *Keyring) poll() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-k.life.Done():
			return
		case <-ticker.C:
			k.Refresh(k.life)
		}
	}
}

// read brings the snapshot up to date.
func (k *Keyring) read(ctx context.Context) (*snapshot, error) {
	k.reading.Lock()
	defer k.reading.Unlock()
	old := k.current.Load()
	next := &snapshot{connections: map[backend.ConnectionName]*connection{}}
	err := k.store.Read(ctx, func(tx *db.Tx) (err error) {
		next.tick, err = tx.ConnectionsTick()
		if err != nil {
			return err
		}
		if old != nil && old.tick == next.tick {
			next = old
			return nil
		}
		return k.fill(tx, next, old)
	})
	if err != nil || next == old {
		return next, err
	}
	k.current.Store(next)
	if old != nil {
		old.endReplaced(next)
	} else if k.life.Err() == nil {
		k.background.Go(k.poll)
	}
	return next, nil
}

func (k *Keyring) fill(tx *db.Tx, next, old *snapshot) error {
	stored, err := tx.EveryConnection()
	if err != nil {
		return err
	}
	for _, definition := range stored {
		grants, err := tx.ConnectionGrants(definition.ID)
		if err != nil {
			return err
		}
		name := backend.ConnectionName{Namespace: definition.Namespace, Name: definition.Name}
		c := &connection{Connection: definition, byOwner: map[string]*held{}}
		for _, grant := range grants {
			c.byOwner[grant.Owner] = k.hold(&definition, grant, old.find(name, grant.Owner))
		}
		next.connections[name] = c
	}
	return nil
}

// find is nil when the owner has not connected.
func (s *snapshot) find(name backend.ConnectionName, owner string) *held {
	if s == nil || s.connections[name] == nil {
		return nil
	}
	return s.connections[name].byOwner[owner]
}

// endReplaced ends the sessions and processes that were started with a credential which next no longer has.
func (s *snapshot) endReplaced(next *snapshot) {
	for name, c := range s.connections {
		for owner, was := range c.byOwner {
			is := next.find(name, owner)
			if is == nil || is.life != was.life {
				was.end()
			}
		}
	}
}
