package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/pressly/goose/v3"
)

// Location is where an installation keeps its data.
type Location struct {
	// Dir is the data folder. It holds the secret key and the locks, and the database unless URL is set.
	Dir string
	// URL names a PostgreSQL database, which any number of nodes may share.
	URL string
}

// engine is what differs between SQLite and PostgreSQL: how a database is reached, copied and watched.
type engine interface {
	// open returns a pool on a set of tables, brought up to date.
	open(ctx context.Context, tables tableSet) (*pool, error)
	// join marks the database as in use until leave is called, and calls changed when another
	// process may have changed the registry.
	join(ctx context.Context, changed func()) (leave func(), err error)
	// lockExclusive refuses while any process has joined, and keeps them out until release.
	lockExclusive(ctx context.Context) (release func(), err error)
	// reachable checks that a new connection would work too.
	reachable(ctx context.Context) error
	// canGrow checks, at more cost than reachable, that the database has room to grow.
	canGrow() error
	// eraseFiles removes what deleted rows have left in the database's files.
	eraseFiles(ctx context.Context, erase eraser, database *pool) error
	// snapshot writes a consistent SQLite copy to a file that is empty.
	snapshot(ctx context.Context, path string) error
	// keepAside saves the database and key that a restore will replace. It returns their new folder,
	// or "" if there are none, and a SQLite file that holds the database.
	keepAside(ctx context.Context) (folder, database string, err error)
	// replace makes a SQLite file the database. A crash leaves the old one or the new.
	replace(ctx context.Context, staged string) error
	// host is this machine's address as other nodes are likely to reach it, or "" when they are all here.
	host() string
}

// dialect is what differs between the engines within a transaction.
type dialect interface {
	// rewrite adapts a statement to the engine, and bind adapts its arguments.
	rewrite(query string) string
	bind(args []any) ([]any, error)
	beginRead(*conn) error
	// beginWrite returns once no other process is writing.
	beginWrite(*conn) error
	// insert runs an INSERT of one row and returns the row's key.
	insert(tx *Tx, query string, args []any) (int64, error)
	// numberOn makes a table's next key follow one that was given by hand.
	numberOn(tx *Tx, table, key string) error
	// announceChange tells other processes of a change to the registry, once it commits.
	announceChange(*Tx) error
	usedBytes(*Tx) (int64, error)
}

// pool is the connections to one set of tables.
type pool struct {
	*sql.DB
	dialect
	// generation goes up when the connections made so far may lead to the wrong server.
	generation atomic.Int64
}

// tableSet is a group of tables with migrations and a write lock of its own.
type tableSet struct {
	// migrations is their folder, and file their SQLite database.
	migrations, file string
	// expendable tables may lose their last commits to a crash, and any text that the engine cannot store.
	expendable bool
}

var (
	mainTables    = tableSet{migrations: "sqlite", file: FileName}
	callLogTables = tableSet{migrations: "calllog", file: CallLogFileName, expendable: true}
)

// engine creates the data folder, and reaches nothing yet.
func (at Location) engine() (engine, error) {
	if at.URL != "" && !strings.HasPrefix(at.URL, "postgres://") && !strings.HasPrefix(at.URL, "postgresql://") {
		// Never shown in the console: only the command line gets here.
		return nil, errors.New(
			"--database should look like postgres://user:password@host/name; leave it out for SQLite")
	}
	if err := os.MkdirAll(at.Dir, 0o700); err != nil {
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot create the data folder (choose another with --data): %w", err)
	}
	if at.URL != "" {
		return newPostgres(at)
	}
	return &sqliteEngine{dir: at.Dir}, nil
}

// Exists keeps a mistyped folder from being created, and then backed up as if all were well.
func (at Location) Exists() error {
	if _, err := os.Stat(filepath.Join(at.Dir, FileName)); err != nil && at.URL == "" {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("there is no database to work on (name its folder with --data): %w", err)
	}
	return nil
}

// upgrade applies the migrations that are due. The caller keeps other processes from doing so too.
func upgrade(ctx context.Context, provider *goose.Provider) error {
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("a newer Catflap wrote it (format %d; this one reads up to %d); upgrade Catflap", current,
			latest)
	}
	_, err = provider.Up(ctx)
	return err
}
