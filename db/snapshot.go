package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/catflap/catflap/db/model"
)

const snapshotPrefix = ".snapshot-"

// Snapshot is a consistent copy of the database, to be read once and closed.
type Snapshot struct {
	*os.File
	Size int64
}

// Close gives the snapshot's disk space back.
func (s *Snapshot) Close() error {
	defer os.Remove(s.Name())
	return s.File.Close()
}

// snapshotLock is held while a snapshot is being written, so whoever holds it can tell that any
// other is left over.
func snapshotLock(dir string) *flock.Flock { return newLock(filepath.Join(dir, "snapshot.lock")) }

// Snapshot copies the database while writes go on.
func (s *Store) Snapshot(ctx context.Context) (*Snapshot, error) {
	lock := snapshotLock(s.dir)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	removeSnapshots(s.dir)
	// Unlinked while open, the file goes away with this process however that ends. Windows
	// refuses, and there Close or the next sweep removes it.
	defer removeSnapshots(s.dir)

	file, err := os.CreateTemp(s.dir, snapshotPrefix)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{File: file}
	snapshot.Size, err = s.copyInto(ctx, file)
	if err != nil {
		_ = snapshot.Close()
		err = s.noteDamage(err)
		advice := explain(err)
		if advice != nil {
			return nil, model.Errorf(model.SaveFailed, "db.no_snapshot", "no snapshot was made: %v", advice).Because(
				err)
		}
		return nil, err
	}
	return snapshot, nil
}

func (s *Store) copyInto(ctx context.Context, file *os.File) (size int64, err error) {
	if err := s.engine.snapshot(ctx, file.Name()); err != nil {
		return 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// sweepSnapshots removes what a process left when it was killed during a snapshot.
func sweepSnapshots(dir string) {
	lock := snapshotLock(dir)
	locked, _ := lock.TryLock()
	if locked {
		defer lock.Close()
		removeSnapshots(dir)
	}
}

func removeSnapshots(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), snapshotPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Backup saves a snapshot as a file and returns its size. It replaces only an earlier backup, and
// that only once the new one is on disk.
func (s *Store) Backup(ctx context.Context, path string) (int64, error) {
	if err := s.checkReplaceable(path); err != nil {
		return 0, err
	}
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return 0, err
	}
	defer snapshot.Close()
	if err := writeDurably(path, snapshot.File); err != nil {
		// Never shown in the console: only the command line gets here.
		return 0, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return snapshot.Size, nil
}

func (s *Store) checkReplaceable(path string) error {
	existing, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			// Never shown in the console: only the command line gets here.
			return fmt.Errorf("there is no folder %s; create it first", filepath.Dir(path))
		}
		return nil
	}
	if err != nil {
		return err
	}
	if !existing.Mode().IsRegular() {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("%s is not a file; name the file to write", path)
	}
	// A database in use has the same content as a backup, but a folder lock beside it.
	_, noLock := os.Stat(folderLock(filepath.Dir(path)).Path())
	live, err := os.Stat(filepath.Join(s.dir, FileName))
	if noLock == nil || err == nil && os.SameFile(live, existing) {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("%s is part of a data folder; choose another name", path)
	}
	if existing.Size() > 0 && checkIsBackup(path) != nil {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("%s exists and is not a Catflap backup; choose another name or remove it", path)
	}
	return nil
}
