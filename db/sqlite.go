package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/migrations"
)

// busyTimeout is how long a write waits for another process's write.
const busyTimeout = 30 * time.Second

// sqliteDSN names a file with pragmas that every connection gets.
func sqliteDSN(path string, pragmas ...string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	dsn := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: url.Values{"_pragma": pragmas}.Encode(),
	}
	return dsn.String(), nil
}

// openMigrated opens a SQLite file in WAL mode and applies a folder of migrations to it.
func openMigrated(ctx context.Context, path, folder, synchronous string) (*sql.DB, error) {
	// Goose has no lock for SQLite, and processes may start together.
	lock := newLock(path + ".migrate.lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer lock.Close()

	// SQLite would create it world-readable; its WAL takes the mode given here. Opening a file that
	// exists is avoided: closing it would drop the locks that SQLite holds on it in this process.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}

	dsn, err := sqliteDSN(path,
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()),
		"journal_mode(WAL)", "synchronous("+synchronous+")", "foreign_keys(1)",
		"journal_size_limit(67108864)", "temp_store(MEMORY)")
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", dsn)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, pool, folder); err != nil {
		_ = pool.Close()
		if advice := explain(err); advice == errDamaged.Error() {
			err = errDamaged
		} else if advice != "" {
			err = errors.New(advice)
		}
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return pool, nil
}

func migrate(ctx context.Context, pool *sql.DB, folder string) error {
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, pool, files)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return fmt.Errorf("a newer Catflap wrote it (format %d; this one reads up to %d); upgrade Catflap", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}

// explain gives the cause and cure of a failure of the disk or the file, or "" for any other error.
func explain(err error) string {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return ""
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL:
		return "the disk is full; free some space"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return "the database cannot be written; check the permissions of the data folder"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return errDamaged.Error()
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return adviceBusy
	case sqlite3.SQLITE_IOERR:
		return "the disk reported an error; check that it is mounted and has space"
	default:
		return ""
	}
}

const adviceBusy = "the database is busy; try again"

var errDamaged = errors.New("the database is damaged; bring back a backup with catflap restore")

// saveFailed gives a failed write its code. The write function's own coded errors pass.
func saveFailed(err error) error {
	if model.CodeOf(err) != model.InternalError {
		return err
	}
	advice := explain(err)
	if advice == "" {
		advice = "the server's log has the reason"
	}
	return notSaved(advice, err)
}

func notSaved(advice string, cause error) error {
	return &model.Error{Code: model.SaveFailed, Message: "nothing was saved: " + advice, Cause: cause}
}

// isReferenced reports whether a statement broke a foreign key.
func isReferenced(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code() == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY
}

// insert runs an INSERT of one row and returns the row's key.
func (tx *Tx) insert(query string, args ...any) (int64, error) {
	statement, err := tx.conn.prepare(tx.ctx, query)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(tx.ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}
