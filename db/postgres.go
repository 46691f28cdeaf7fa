package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/catflap/catflap/migrations"
)

// The advisory locks. Their upper half is "CTFL", to stay clear of other programs' locks.
const (
	lockInUse = applicationID<<32 + iota
	lockMigrate
	lockWrite
	lockWriteCallLog
)

const (
	connectTimeout = 5 * time.Second
	rejoinEvery    = time.Second
	changeChannel  = "catflap_registry"
)

// postgres keeps every table in one PostgreSQL database.
type postgres struct {
	dir    string
	config *pgx.ConnConfig
	// localHost is set by join.
	localHost string
}

func newPostgres(at Location) (*postgres, error) {
	config, err := pgx.ParseConfig(at.URL)
	if err != nil {
		// The parser's own message quotes the URL, and cannot always find the password in it to hide.
		// Never shown in the console: only the command line gets here.
		return nil, errors.New("--database cannot be read as a PostgreSQL URL; check its options, " +
			"and percent-encode any @, :, / or # in the password")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "catflap")
	config.RuntimeParams["client_encoding"] = "UTF8"
	if !strings.Contains(at.URL, "target_session_attrs=") && os.Getenv("PGTARGETSESSIONATTRS") == "" {
		// Of several hosts, the first that answers may be a standby.
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	return &postgres{dir: at.Dir, config: config}, nil
}

func (p *postgres) open(ctx context.Context, tables tableSet) (*pool, error) {
	database := stdlib.OpenDB(*p.config)
	if err := p.migrate(ctx, database, tables); err != nil {
		_ = database.Close()
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot open the PostgreSQL database: %w", err)
	}
	// A conn keeps its connection for good, and gives it back only when it is broken.
	database.SetMaxIdleConns(0)
	return &pool{DB: database, dialect: postgresDialect{tables}}, nil
}

func (p *postgres) migrate(ctx context.Context, database *sql.DB, tables tableSet) error {
	turn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	defer disconnect(turn)
	encoding := turn.PgConn().ParameterStatus("server_encoding")
	if encoding != "UTF8" {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("its encoding is %s; create it with ENCODING 'UTF8'", encoding)
	}
	if _, err := turn.Exec(ctx, `SELECT pg_advisory_lock($1)`, lockMigrate); err != nil {
		return err
	}

	files, err := fs.ReadDir(migrations.Files, tables.migrations)
	if err != nil {
		return err
	}
	steps := make([]*goose.Migration, len(files))
	for i, file := range files {
		text, readErr := fs.ReadFile(migrations.Files, path.Join(tables.migrations, file.Name()))
		version, err := goose.NumericComponent(file.Name())
		if err := errors.Join(readErr, err); err != nil {
			return err
		}
		steps[i] = goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, migrations.ForPostgres(string(text)))
			return err
		}}, nil)
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, database, nil,
		goose.WithGoMigrations(steps...), goose.WithTableName(versionTable(tables)))
	if err != nil {
		return err
	}
	return upgrade(ctx, provider)
}

func versionTable(tables tableSet) string {
	return "goose_" + strings.TrimSuffix(tables.file, ".db") + "_version"
}

func disconnect(session *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	// The locks are released first, because the server may see the connection close only after the next
	// caller has asked.
	_, _ = session.Exec(ctx, `SELECT pg_advisory_unlock_all()`)
	_ = session.Close(ctx)
}

// lock returns a connection that holds lockInUse for as long as it is open.
func (p *postgres) lock(ctx context.Context, try, refusal string) (*pgx.Conn, error) {
	session, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot reach PostgreSQL (check --database): %w", err)
	}
	var locked bool
	if err = session.QueryRow(ctx, "SELECT "+try+"($1)", lockInUse).Scan(&locked); err == nil && !locked {
		// Never shown in the console: only the command line gets here.
		err = errors.New(refusal)
	}
	if err != nil {
		disconnect(session)
		return nil, err
	}
	return session, nil
}

func (p *postgres) lockExclusive(ctx context.Context) (func(), error) {
	session, err := p.lock(ctx, "pg_try_advisory_lock",
		"the database is in use; stop every catflap serve and catflap stdio on it first, on every node")
	return func() { disconnect(session) }, err
}

func (p *postgres) join(ctx context.Context, changed func()) (func(), error) {
	share := func(ctx context.Context) (*pgx.Conn, error) {
		return p.lock(ctx, "pg_try_advisory_lock_shared",
			"a restore is running on the database; try again when it has finished")
	}
	session, err := share(ctx)
	if err != nil {
		return nil, err
	}
	if local, ok := session.PgConn().Conn().LocalAddr().(*net.TCPAddr); ok {
		p.localHost = local.IP.String()
	}

	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var listening sync.WaitGroup
	listening.Go(func() {
		for {
			if session != nil {
				listen(ctx, session, changed)
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(rejoinEvery):
				session, _ = share(ctx) // Every other use of the database reports the outage.
			}
		}
	})
	return func() {
		stop()
		listening.Wait()
	}, nil
}

// listen returns when the connection breaks or ctx ends. The catalog's poll covers what it misses.
func listen(ctx context.Context, session *pgx.Conn, changed func()) {
	defer disconnect(session)
	for _, err := session.Exec(ctx, "LISTEN "+changeChannel); err == nil; _, err = session.WaitForNotification(ctx) {
		changed()
	}
}

// reachable has nothing to check, since no PostgreSQL connection answers from a cache.
func (*postgres) reachable(context.Context) error { return nil }

// canGrow has nothing to check, since only a write can tell.
func (*postgres) canGrow() error { return nil }

// host is the address from which this machine talks to the database.
func (p *postgres) host() string { return p.localHost }
