package db

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/catflap/catflap/db/model"
)

// Check reports why the database cannot be read or written, in words that are safe to show to anyone.
func (s *Store) Check(ctx context.Context) error {
	err := s.check(ctx)
	if err == nil {
		return nil
	}
	if coded, ok := errors.AsType[*model.Error](err); ok && coded.Code != model.SaveFailed {
		return coded
	}
	advice := cmp.Or(explain(err), "the database cannot be used; the server's log has the reason")
	if ctx.Err() != nil {
		advice = "the database did not answer in time"
	}
	return &model.Error{Code: model.InternalError, Message: advice, Cause: err}
}

func (s *Store) check(ctx context.Context) error {
	// Open connections would go on using a file that is no longer there.
	path := filepath.Join(s.dir, FileName)
	if now, err := os.Stat(path); err != nil || !os.SameFile(now, s.file) {
		return &model.Error{Code: model.InternalError, Message: "the database file was removed or replaced; restart Catflap", Cause: err}
	}
	// A new connection has no cached pages to answer from.
	fresh, err := openExisting(path)
	if err != nil {
		return err
	}
	defer fresh.Close()
	var servers int
	if err := fresh.QueryRowContext(ctx, `SELECT count(*) FROM servers`).Scan(&servers); err != nil {
		return err
	}
	// An empty write takes the write lock, and costs no sync.
	return s.Write(ctx, func(*Tx) error { return nil })
}
