package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/catflap/catflap/db/model"
)

type postgresDialect struct{ tables tableSet }

// sqliteWords finds placeholders, SQLite's LIKE, which ignores case, and its two hints, and passes over quoted text.
var sqliteWords = regexp.MustCompile(`'[^']*'|\?|\bLIKE\b| OR FAIL| INDEXED BY \w+`)

func (postgresDialect) rewrite(query string) string {
	placeholders := 0
	return sqliteWords.ReplaceAllStringFunc(query, func(word string) string {
		switch word[0] {
		case '\'':
			return word
		case '?':
			placeholders++
			return "$" + strconv.Itoa(placeholders)
		case 'L':
			return "ILIKE"
		default:
			return ""
		}
	})
}

func (d postgresDialect) bind(args []any) ([]any, error) {
	bound := make([]any, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, err
		}
		switch plain := value.(type) {
		case bool:
			value = flag(plain)
		case string:
			if utf8.ValidString(plain) && !strings.ContainsRune(plain, 0) {
				break
			}
			if !d.tables.expendable {
				return nil, model.Invalid("text", "db.postgres_bad_text",
					"holds a NUL character or bytes that are not UTF-8, which PostgreSQL cannot store")
			}
			value = strings.ReplaceAll(strings.ToValidUTF8(plain, "\ufffd"), "\x00", "\ufffd")
		}
		bound[i] = value
	}
	return bound, nil
}

// flag is a truth value in a condition, and 0 or 1 in a column, as in SQLite.
type flag bool

func (f flag) BoolValue() (pgtype.Bool, error) { return pgtype.Bool{Bool: bool(f), Valid: true}, nil }

func (f flag) Int64Value() (pgtype.Int8, error) {
	if f {
		return pgtype.Int8{Int64: 1, Valid: true}, nil
	}
	return pgtype.Int8{Valid: true}, nil
}

func (postgresDialect) beginRead(c *conn) error {
	return beginWithReconnect(c, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
}

// beginWrite takes one lock for all nodes, so that a check and the write that rests on it are as
// safe as on SQLite. A node that freezes while it holds the lock is cut off. The DELETE does
// nothing but fail on a read-only server, before any write has been run there.
func (d postgresDialect) beginWrite(c *conn) error {
	lock := int64(lockWrite)
	durability := ""
	if d.tables.expendable {
		lock = lockWriteCallLog
		durability = "SET LOCAL synchronous_commit = off;"
	}
	return beginWithReconnect(c, fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED; %s
		SET LOCAL lock_timeout = %[2]d; SET LOCAL idle_in_transaction_session_timeout = %[2]d;
		SELECT pg_advisory_xact_lock(%d); DELETE FROM %s WHERE false`,
		durability, busyTimeout.Milliseconds(), lock, versionTable(d.tables)))
}

// beginWithReconnect tries a new connection when the old one has not survived a restart of the server,
// or leads to one that is no longer the primary.
func beginWithReconnect(c *conn, statements string) error {
	ctx, cancel := context.WithTimeout(context.Background(), busyTimeout+connectTimeout)
	defer cancel()
	if c.generation != c.pool.generation.Load() {
		c.close()
	}
	for {
		old := c.raw != nil
		err := c.connect(ctx)
		if err == nil {
			if _, err = c.raw.ExecContext(ctx, statements); err == nil {
				return nil
			}
		}
		c.close()
		demoted := sqlState(err) == readOnlyTransaction
		if demoted {
			// Readers would never notice, and would go on missing the new primary's changes.
			c.pool.generation.Add(1)
		}
		mayRecover := demoted || isDisconnected(err)
		if !old || ctx.Err() != nil || !mayRecover {
			return err
		}
	}
}

func (postgresDialect) insert(tx *Tx, query string, args []any) (int64, error) {
	return one(tx, column[int64], query+" RETURNING lastval()", args...)
}

func (postgresDialect) numberOn(tx *Tx, table, key string) error {
	return tx.exec(fmt.Sprintf(
		`SELECT setval(pg_get_serial_sequence('%s', '%s'), greatest(max(%[2]s), 0) + 1, false) FROM %[1]s`, table, key))
}

func (postgresDialect) announceChange(tx *Tx) error { return tx.exec("NOTIFY " + changeChannel) }

func (d postgresDialect) usedBytes(tx *Tx) (int64, error) {
	if d.tables == mainTables {
		return one(tx, column[int64], `SELECT sum(pg_total_relation_size(oid)) FROM pg_class
			WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname !~ '^call(s$|_)'`)
	}
	// The call log is pruned by this figure, and a table's size on disk does not fall when its rows are deleted.
	return one(tx, column[int64], `SELECT (SELECT coalesce(max(id) - min(id), 0) * 100 FROM calls) +
		(SELECT coalesce(sum(octet_length(message) + octet_length(arguments) + octet_length(result)), 0)
			FROM call_details)`)
}

const (
	foreignKeyViolation = "23503"
	readOnlyTransaction = "25006"
)

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

func isDisconnected(err error) bool {
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return unreachable || broken || strings.HasPrefix(sqlState(err), "57P") || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) || errors.Is(err, pgconn.ErrConnClosed)
}

func explainPostgres(err error) error {
	if sqlState(err) == readOnlyTransaction || errors.Is(err, pgconn.ErrReadOnlyConnection) {
		return model.Problemf("db.postgres_read_only",
			"PostgreSQL is read-only; bring the primary back, or point --database at it")
	}
	if isDisconnected(err) {
		return model.Problemf("db.postgres_unreachable", "PostgreSQL cannot be reached; try again when it is back")
	}
	switch sqlState(err) {
	case "53100":
		return model.Problemf("db.postgres_disk_full", "PostgreSQL's disk is full; free some space")
	case "55P03":
		return errBusy
	case "54000":
		return model.Problemf("db.postgres_too_long",
			"a name or id is too long for PostgreSQL to index; keep it under 2,000 bytes")
	default:
		return nil
	}
}
