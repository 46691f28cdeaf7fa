package db

import (
	"cmp"
	"context"
	"errors"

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
	if err := s.engine.reachable(ctx); err != nil {
		return err
	}
	// An empty write takes the write lock, and costs no sync.
	return s.Write(ctx, func(*Tx) error { return nil })
}
