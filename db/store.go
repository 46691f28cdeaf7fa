// Package db holds every SQL statement, and the reader pool and single writer that run them.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// FileName is the database's name in the data folder.
const FileName = "catflap.db"

// Store is the open data folder. Any number of processes may open one folder.
type Store struct {
	dir     string
	inUse   *flock.Flock
	pool    *sql.DB
	readers *readers
	writer  *writer
	vault   *Vault
	// file is the database as it was opened.
	file os.FileInfo
}

// Open creates or opens the data folder and brings its database up to date.
func Open(ctx context.Context, dir string) (_ *Store, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the data folder (choose another with --data): %w", err)
	}
	s := &Store{dir: dir, inUse: folderLock(dir)}
	if locked, err := s.inUse.TryRLock(); err != nil {
		return nil, fmt.Errorf("cannot write to the data folder (check its permissions, or use --data): %w", err)
	} else if !locked {
		return nil, fmt.Errorf("a restore is running in %s; try again when it has finished", dir)
	}
	defer func() {
		if err != nil {
			_ = s.inUse.Close()
		}
	}()

	if s.pool, err = openMigrated(ctx, filepath.Join(dir, FileName), "sqlite", "FULL"); err != nil {
		return nil, err
	}
	s.readers = newReaders(s.pool)
	s.writer = newWriter(s.pool, newLock(filepath.Join(dir, "write.lock")))
	if s.file, err = os.Stat(filepath.Join(dir, FileName)); err == nil {
		s.vault, err = s.openVault(ctx)
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	sweepSnapshots(dir)
	return s, nil
}

// folderLock is held shared by every process that uses the folder, and alone by a restore.
func folderLock(dir string) *flock.Flock { return newLock(filepath.Join(dir, "catflap.lock")) }

func newLock(path string) *flock.Flock { return flock.New(path, flock.SetPermissions(0o600)) }

// Dir is the data folder.
func (s *Store) Dir() string { return s.dir }

// Read runs fn on one consistent view of the database.
func (s *Store) Read(ctx context.Context, fn func(*Tx) error) error { return s.readers.run(ctx, fn) }

// Write runs fn and returns once its change is on disk. When it returns an error, nothing of
// the change was or will be committed. Every other write waits while fn runs, so fn must do
// no network or heavy parsing, and must not call Write.
func (s *Store) Write(ctx context.Context, fn func(*Tx) error) error { return s.writer.submit(ctx, fn) }

// WriteQueue is the number of writes that are waiting.
func (s *Store) WriteQueue() int { return len(s.writer.queue) }

// Close finishes the waiting writes and releases the folder.
func (s *Store) Close() error {
	s.writer.close()
	s.readers.close()
	return errors.Join(s.pool.Close(), s.inUse.Close())
}

// Get is Store.Read for a function that yields one value.
func Get[T any](ctx context.Context, s *Store, fn func(*Tx) (T, error)) (value T, err error) {
	err = s.Read(ctx, func(tx *Tx) error {
		value, err = fn(tx)
		return err
	})
	return value, err
}
