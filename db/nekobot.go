package db

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/catflap/catflap/db/model"
)

// ReadNekoBotSessions visits the rows of NekoBot's sessions.db, given its bytes and those of its
// write-ahead log, if it has one. It works on a copy, so the original is never touched.
func ReadNekoBotSessions(ctx context.Context, database, log []byte, visit func(id string, session []byte) error) error {
	dir, err := os.MkdirTemp("", "catflap-import-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "sessions.db")
	if err := errors.Join(os.WriteFile(path, database, 0o600), os.WriteFile(path+"-wal", log, 0o600)); err != nil {
		return err
	}
	pool, err := openExisting(path, "trusted_schema(0)", "cell_size_check(1)", "query_only(1)")
	if err != nil {
		return err
	}
	defer pool.Close()
	damaged := func(err error) error {
		return model.Problemf("db.nekobot_damaged", "the database is damaged or cut short: %w", err)
	}

	// A view or a generated column would run the file's own SQL.
	var plain bool
	err = pool.QueryRowContext(ctx,
		`SELECT count(*) = 2 FROM pragma_table_list('sessions') t, pragma_table_xinfo('sessions') c
		WHERE t.type = 'table' AND c.hidden = 0 AND c.name IN ('session_id', 'data_json')`).Scan(&plain)
	if err != nil {
		return damaged(err)
	}
	if !plain {
		return model.Problemf("db.nekobot_no_sessions", "the database has no table of NekoBot's sessions")
	}
	rows, err := pool.QueryContext(ctx, `SELECT session_id, data_json FROM sessions`)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var session []byte
		if err := rows.Scan(&id, &session); err != nil {
			return damaged(err)
		}
		if err := visit(id, session); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return damaged(err)
	}
	return nil
}
