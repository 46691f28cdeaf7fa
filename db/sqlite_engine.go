package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/catflap/catflap/db/model"
)

// sqliteEngine keeps each set of tables in a file of the data folder.
type sqliteEngine struct {
	dir string
	// file is the database as it was opened.
	file os.FileInfo
}

func (e *sqliteEngine) path() string { return filepath.Join(e.dir, FileName) }

func (e *sqliteEngine) open(ctx context.Context, tables tableSet) (*pool, error) {
	opened, err := openMigrated(ctx, filepath.Join(e.dir, tables.file), tables)
	if err == nil && tables == mainTables {
		e.file, _ = os.Stat(e.path()) // reachable reports a file that has gone.
	}
	return opened, err
}

// folderLock is held shared by every process that uses the folder, and alone by a restore.
func folderLock(dir string) *flock.Flock { return newLock(filepath.Join(dir, "catflap.lock")) }

// join never calls changed: on one machine, polling costs next to nothing.
func (e *sqliteEngine) join(context.Context, func()) (func(), error) {
	return e.lock((*flock.Flock).TryRLock, "a restore is running in %s; try again when it has finished")
}

func (e *sqliteEngine) lockExclusive(context.Context) (func(), error) {
	return e.lock((*flock.Flock).TryLock, "%s is in use; stop every catflap serve and catflap stdio on it first")
}

func (e *sqliteEngine) lock(try func(*flock.Flock) (bool, error), refusal string) (func(), error) {
	lock := folderLock(e.dir)
	locked, err := try(lock)
	if err != nil {
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot write to the data folder (check its permissions, or use --data): %w", err)
	}
	if !locked {
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf(refusal, e.dir)
	}
	return func() { _ = lock.Close() }, nil
}

func (e *sqliteEngine) reachable(ctx context.Context) error {
	// Open connections would go on using a file that is no longer there.
	now, err := os.Stat(e.path())
	if err != nil || !os.SameFile(now, e.file) {
		return model.Errorf(model.InternalError, "db.file_replaced",
			"the database file was removed or replaced; restart Catflap").Because(err)
	}
	// A new connection has no cached pages to answer from.
	fresh, err := openExisting(e.path())
	if err != nil {
		return err
	}
	defer fresh.Close()
	var servers int
	if err := fresh.QueryRowContext(ctx, `SELECT count(*) FROM servers`).Scan(&servers); err != nil {
		return err
	}
	return e.hasRoom()
}

var headroom [256 << 10]byte

// hasRoom tries the disk, since quotas and reserved blocks make its count of free space no guide.
func (e *sqliteEngine) hasRoom() error {
	// Under this name, the next sweep removes what a kill leaves.
	file, err := os.CreateTemp(e.dir, snapshotPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(headroom[:])
	return errors.Join(err, file.Close())
}

// canGrow finds a limit on the size of files, which a small new one would not meet.
func (e *sqliteEngine) canGrow() error {
	var largest int64
	for _, path := range []string{e.path(), e.path() + "-wal"} {
		info, err := os.Stat(path)
		if err == nil {
			largest = max(largest, info.Size())
		}
	}
	file, err := os.CreateTemp(e.dir, snapshotPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	return errors.Join(file.Truncate(largest+int64(len(headroom))), file.Close())
}

func (e *sqliteEngine) snapshot(ctx context.Context, path string) error {
	// SQLite would read a relative name that starts with "file:" as a URI.
	target, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// The copy is temporary, and syncing it would make commits wait for the disk.
	own, err := openExisting(e.path(), "synchronous(OFF)")
	if err != nil {
		return err
	}
	defer own.Close()
	_, err = own.ExecContext(ctx, `VACUUM INTO ?`, target)
	return err
}

// keepAside copies the files before they are opened, because opening a damaged database may change it.
func (e *sqliteEngine) keepAside(context.Context) (string, string, error) {
	folder, err := keepAside(e.dir, FileName, FileName+"-wal", KeyFileName)
	return folder, e.path(), err
}

func (e *sqliteEngine) replace(_ context.Context, staged string) error {
	// Closing the old database has emptied its log into it. What a damaged one left must not be
	// replayed into the new one.
	if err := removeSidecars(e.path()); err != nil {
		return err
	}
	syncFolder(e.dir)
	return renameDurably(staged, e.path())
}

func (*sqliteEngine) host() string { return "" }

// removeSidecars removes the files that SQLite keeps beside a database.
func removeSidecars(path string) error {
	return errors.Join(os.RemoveAll(path+"-wal"), os.RemoveAll(path+"-shm"), os.RemoveAll(path+"-journal"))
}

// sqliteDialect changes nothing: statements are written for SQLite.
type sqliteDialect struct{}

func (sqliteDialect) rewrite(query string) string        { return query }
func (sqliteDialect) bind(args []any) ([]any, error)     { return args, nil }
func (sqliteDialect) beginRead(c *conn) error            { return c.control("BEGIN") }
func (sqliteDialect) beginWrite(c *conn) error           { return c.control("BEGIN IMMEDIATE") }
func (sqliteDialect) numberOn(*Tx, string, string) error { return nil }
func (sqliteDialect) announceChange(*Tx) error           { return nil }

func (sqliteDialect) insert(tx *Tx, query string, args []any) (int64, error) {
	result, err := tx.run(query, args)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (sqliteDialect) usedBytes(tx *Tx) (int64, error) {
	return one(tx, column[int64], `SELECT (page_count - freelist_count) * page_size
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`)
}
