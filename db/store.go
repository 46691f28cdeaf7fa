// Package db holds every SQL statement, and the reader pool and single writer that run them.
package db

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/catflap/catflap/db/model"
)

// FileName is the database's name in the data folder.
const FileName = "catflap.db"

// Store is the open database. Any number of processes may open one.
type Store struct {
	dir     string
	engine  engine
	leave   func()
	changes chan struct{}
	pool    *pool
	readers *readers
	writer  *writer
	vault   *Vault
	// results is nil until it is asked for.
	results     *Results
	resultsOnce sync.Once
	// damaged is set once any statement has met damage.
	damaged atomic.Bool
}

// Open creates or opens the database and brings it up to date.
func Open(ctx context.Context, at Location) (_ *Store, err error) {
	s := &Store{dir: at.Dir, changes: make(chan struct{}, 1)}
	s.engine, err = at.engine()
	if err != nil {
		return nil, err
	}
	s.leave, err = s.engine.join(ctx, s.noteChange)
	if err != nil {
		return nil, err
	}
	s.pool, err = s.engine.open(ctx, mainTables)
	if err != nil {
		s.leave()
		return nil, err
	}
	s.readers = newReaders(s.pool)
	s.writer = newWriter(s.pool, newLock(filepath.Join(s.dir, "write.lock")))
	s.vault, err = s.openVault(ctx)
	if err == nil {
		err = s.labelOldIndexes(ctx)
	}
	if err == nil {
		err = s.reindexOldTexts(ctx)
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	sweepSnapshots(s.dir)
	return s, nil
}

func (s *Store) noteChange() {
	select {
	case s.changes <- struct{}{}:
	default:
	}
}

// Changes signals that another node may have changed the registry. It can miss a change, so poll as well.
func (s *Store) Changes() <-chan struct{} { return s.changes }

// Host is this machine's address as other nodes are likely to reach it, or "" when they are all here.
func (s *Store) Host() string { return s.engine.host() }

func newLock(path string) *flock.Flock { return flock.New(path, flock.SetPermissions(0o600)) }

// Dir is the data folder.
func (s *Store) Dir() string { return s.dir }

// ReadFor is Read on behalf of a caller, in its fair turn. fn must not start another read.
func (s *Store) ReadFor(ctx context.Context, who model.Principal, fn func(*Tx) error) error {
	return s.noteDamage(s.readers.runFor(ctx, who, fn))
}

// Read runs fn on one consistent view of the database. It is for Catflap's own short reads, such as
// the catalog's and a sign-in's, which never wait behind those of ReadFor.
func (s *Store) Read(ctx context.Context, fn func(*Tx) error) error {
	return s.noteDamage(s.readers.run(ctx, fn))
}

// Write runs fn and returns once its change is on disk. When it returns an error, nothing of
// the change was or will be committed, unless the error says otherwise. Every other write waits while
// fn runs, so fn must do no network or heavy parsing, and must not call Write.
func (s *Store) Write(ctx context.Context, fn func(*Tx) error) error {
	return s.noteDamage(s.writer.submit(ctx, fn))
}

// WriteQueue is the number of writes that are waiting.
func (s *Store) WriteQueue() int { return len(s.writer.queue) }

// Close finishes the waiting writes and releases the folder.
func (s *Store) Close() error {
	s.closeResults()
	s.writer.close()
	s.readers.close()
	defer s.leave()
	return s.pool.Close()
}

// Get is Store.Read for a function that yields one value.
func Get[T any](ctx context.Context, s *Store, fn func(*Tx) (T, error)) (value T, err error) {
	err = s.Read(ctx, func(tx *Tx) error {
		value, err = fn(tx)
		return err
	})
	return value, err
}
