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
	Copied
}

// Copied describes a copy of the database.
type Copied struct {
	Size      int64
	Unlockers Unlockers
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
func (s *Store) Snapshot(ctx context.Context) (*Snapshot, error) { return s.snapshot(ctx, false) }

// VerifiedSnapshot is a Snapshot that has passed the check that a restore would make.
func (s *Store) VerifiedSnapshot(ctx context.Context) (*Snapshot, error) {
	return s.snapshot(ctx, true)
}

func (s *Store) snapshot(ctx context.Context, verify bool) (*Snapshot, error) {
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
	snapshot.Copied, err = s.copyInto(ctx, file)
	if err == nil && verify {
		err = checkIntegrity(ctx, "the snapshot", file.Name())
	}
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

func (s *Store) copyInto(ctx context.Context, file *os.File) (copied Copied, err error) {
	if err := s.engine.snapshot(ctx, file.Name()); err != nil {
		return copied, err
	}
	copied.Unlockers, err = s.finishCopy(ctx, file.Name())
	if err != nil {
		return copied, err
	}
	info, err := file.Stat()
	if err != nil {
		return copied, err
	}
	copied.Size = info.Size()
	return copied, nil
}

// finishCopy turns a copy into a backup. It changes only the copy, so that a database which cannot be
// written can still be backed up.
func (s *Store) finishCopy(ctx context.Context, path string) (unlockers Unlockers, err error) {
	pool, err := openExisting(path, "journal_mode(MEMORY)", "synchronous(OFF)", "secure_delete(1)")
	if err != nil {
		return unlockers, err
	}
	file := &soleUser{conn{pool: pool}}
	erase := eraser{read: file.run, write: file.run}
	changed, err := erase.indexes(ctx)
	if err == nil && changed {
		err = erase.freePages(ctx)
	}
	if err == nil && changed {
		err = erase.pageGaps(ctx)
	}
	if err == nil {
		err = file.run(ctx, func(tx *Tx) error {
			// Restore does this too, but a backup may simply be copied into a data folder.
			if _, err := tx.pauseBucket(); err != nil {
				return err
			}
			unlockers, err = tx.unlockers(s.vault)
			// A restored database must not believe that the backup it came from is still running.
			return errors.Join(err, tx.forgetBackupRun(), tx.SaveKeyWrap(recoveryHolder, s.vault.recoveryWrap()))
		})
	}
	return unlockers, errors.Join(err, file.close())
}

func (tx *Tx) forgetBackupRun() error {
	return tx.deleteSetting(backupRunSetting)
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

// Saved is a backup on disk.
type Saved struct {
	Copied
	// KeyFile holds the recovery key, or is "" when none was written.
	KeyFile string
}

// Backup saves a snapshot as a file. It replaces only an earlier backup, and that only once the new one
// is on disk. The recovery key goes to keyFile, or if that is "" and nothing else would unlock the
// backup, beside it.
func (s *Store) Backup(ctx context.Context, path, keyFile string) (saved Saved, err error) {
	if err := s.checkReplaceable(path); err != nil {
		return saved, err
	}
	if filepath.Clean(path) == filepath.Clean(keyFile) {
		// Never shown in the console: only the command line gets here.
		return saved, errors.New("--key-file should name a file other than the backup")
	}
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return saved, err
	}
	defer snapshot.Close()
	if keyFile == "" && s.NeedsRecoveryKey(snapshot.Copied) {
		keyFile = path + KeyFileSuffix
	}
	if keyFile != "" {
		if err := s.vault.SaveRecoveryKey(keyFile); err != nil {
			return saved, err
		}
	}
	if err := writeDurably(path, snapshot.File); err != nil {
		// Never shown in the console: only the command line gets here.
		return saved, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return Saved{snapshot.Copied, keyFile}, nil
}

// NeedsRecoveryKey reports whether a copy's credentials could not be restored without the recovery key.
func (s *Store) NeedsRecoveryKey(copied Copied) bool {
	return s.vault.lost == nil && copied.Unlockers.None()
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
