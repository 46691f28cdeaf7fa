package db

import (
	"context"
	"encoding/hex"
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
	advice := explain(err)
	if advice == nil {
		advice = model.Problemf("db.unusable", "the database cannot be used; the server's log has the reason")
	}
	if ctx.Err() != nil {
		advice = model.Problemf("db.no_answer", "the database did not answer in time")
	}
	return unusable(advice, err)
}

// noteDamage names damage that a statement met, and remembers it, because a check reads too little to find it again.
func (s *Store) noteDamage(err error) error {
	if err == nil || !errors.Is(explainSQLite(err), errDamaged) {
		return err
	}
	s.damaged.Store(true)
	if model.CodeOf(err) == model.SaveFailed {
		return err
	}
	return unusable(errDamaged, err)
}

func (s *Store) check(ctx context.Context) error {
	if s.damaged.Load() {
		return unusable(errDamaged, nil)
	}
	if err := s.engine.reachable(ctx); err != nil {
		return err
	}
	if !s.writer.failed.Swap(false) {
		// An empty write takes the write lock, and costs no sync.
		return s.writeRoutine(ctx, func(*Tx) error { return nil })
	}
	err := s.tryWriting(ctx)
	if err != nil {
		s.writer.failed.Store(true)
	}
	return err
}

const trialSetting = "health_trial"

// tryWriting commits a real change, which is the only proof that writes work again after one has failed.
func (s *Store) tryWriting(ctx context.Context) error {
	if err := s.engine.canGrow(); err != nil {
		return err
	}
	// Random, because PostgreSQL would compress anything else away.
	filler := hex.EncodeToString(randomBytes(len(headroom) / 2))
	if err := s.writeRoutine(ctx, func(tx *Tx) error { return tx.SetSetting(trialSetting, filler) }); err != nil {
		return err
	}
	return s.writeRoutine(ctx, func(tx *Tx) error {
		return tx.deleteSetting(trialSetting)
	})
}
