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

// openMigrated opens a SQLite file in WAL mode and brings it up to date.
func openMigrated(ctx context.Context, path string, tables tableSet) (*pool, error) {
	// Goose has no lock for SQLite, and processes may start together.
	lock := newLock(path + ".migrate.lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer lock.Close()

	// SQLite would create it world-readable; its WAL takes the mode given here. Opening a file that
	// exists is avoided: closing it would drop the locks that SQLite holds on it in this process.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	switch {
	case err == nil:
		_ = file.Close()
	case !errors.Is(err, fs.ErrExist):
		return nil, err
	case tables == mainTables && wasEmptied(path):
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot open %s: it is empty, though the folder has been in use; "+
			"bring back a backup with catflap restore, or remove the file to start again", path)
	}

	synchronous := "FULL"
	if tables.expendable {
		synchronous = "NORMAL"
	}
	opened, err := openExisting(path, "journal_mode(WAL)", "synchronous("+synchronous+")", "foreign_keys(1)",
		"journal_size_limit(67108864)", "temp_store(MEMORY)", "secure_delete(1)")
	if err != nil {
		return nil, err
	}
	if err := migrateSQLite(ctx, opened, tables); err != nil {
		_ = opened.Close()
		advice := explain(err)
		if advice != nil {
			err = advice
		}
		return nil, model.Problemf("db.cannot_open", "cannot open %s: %w", path, err)
	}
	if tables == mainTables {
		makeErasable(ctx, path)
	}
	return opened, nil
}

// wasEmptied tells a database that lost its content, which SQLite would take for a new one, from a
// first start that was killed: the call log is made later.
func wasEmptied(path string) bool {
	database, err := os.Stat(path)
	_, noCallLog := os.Stat(filepath.Join(filepath.Dir(path), CallLogFileName))
	return err == nil && database.Size() == 0 && noCallLog == nil
}

// openExisting opens a database as it is, apart from the store's connections.
func openExisting(path string, pragmas ...string) (*pool, error) {
	dsn, err := sqliteDSN(path, append([]string{
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()),
	}, pragmas...)...)
	if err != nil {
		return nil, err
	}
	database, err := sql.Open("sqlite", dsn+"&mode=rw")
	return &pool{DB: database, dialect: sqliteDialect{}}, err
}

func migrateSQLite(ctx context.Context, database *pool, tables tableSet) error {
	files, err := fs.Sub(migrations.Files, tables.migrations)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, database.DB, files)
	if err != nil {
		return err
	}
	return upgrade(ctx, provider)
}

func explainSQLite(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return nil
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL:
		return errDiskFull
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return errReadOnly
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return errDamaged
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return errBusy
	case sqlite3.SQLITE_IOERR:
		return model.Problemf("db.disk_error", "the disk reported an error; check that it is mounted and has space")
	default:
		return nil
	}
}

func isSQLiteReference(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code() == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY
}
