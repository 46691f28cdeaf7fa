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

// noteDamage names damage that a statement met, and remembers it, because a check reads too little to find it again.
func (s *Store) noteDamage(err error) error {
	if err == nil || explainSQLite(err) != errDamaged.Error() {
		return err
	}
	s.damaged.Store(true)
	if model.CodeOf(err) == model.SaveFailed {
		return err
	}
	return &model.Error{Code: model.InternalError, Message: errDamaged.Error(), Cause: err}
}

func (s *Store) check(ctx context.Context) error {
	if s.damaged.Load() {
		return &model.Error{Code: model.InternalError, Message: errDamaged.Error()}
	}
	if err := s.engine.reachable(ctx); err != nil {
		return err
	}
	// An empty write takes the write lock, and costs no sync.
	return s.Write(ctx, func(*Tx) error { return nil })
}
