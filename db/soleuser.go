package db

import (
	"context"
	"errors"
)

// soleUser writes to a database from one goroutine, without the writer's queue and savepoints.
type soleUser struct{ conn conn }

func (s *soleUser) run(ctx context.Context, fn func(*Tx) error) error {
	if err := s.conn.pool.beginWrite(&s.conn); err != nil {
		return err
	}
	err := fn(&Tx{ctx: ctx, conn: &s.conn})
	if err == nil {
		err = s.conn.control("COMMIT")
	}
	if err != nil {
		s.conn.rollback()
	}
	return err
}

// close moves the log into the database itself, which can then be renamed without it.
func (s *soleUser) close() error {
	err := s.conn.control("PRAGMA wal_checkpoint(TRUNCATE)")
	s.conn.close()
	return errors.Join(err, s.conn.pool.Close())
}
