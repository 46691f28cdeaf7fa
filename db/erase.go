package db

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	eraseEvery = 30 * time.Second
	// eraseRest is how many times as long as a pass took the next one waits, which bounds the load.
	eraseRest = 20
	// eraseAnyway is the longest wait for a pass. It covers other processes that ended before their own.
	eraseAnyway = time.Hour
	// eraseAtExit is how long a last pass may delay an exit.
	eraseAtExit = time.Second
)

// eraser removes what is left of deleted text. It looks in reads and changes in short writes, so that
// callers' writes go on in between.
type eraser struct {
	read, write func(context.Context, func(*Tx) error) error
}

// Erase removes what is left of deleted and overwritten text, and gives free space back.
func (s *Store) Erase(ctx context.Context) error {
	erase := eraser{read: s.Read, write: s.writeRoutine}
	if _, err := erase.indexes(ctx); err != nil {
		return err
	}
	return s.engine.eraseFiles(ctx, erase, s.pool)
}

// writeRoutine is Write for a change that leaves nothing to erase.
func (s *Store) writeRoutine(ctx context.Context, fn func(*Tx) error) error {
	return s.Write(ctx, func(tx *Tx) error {
		tx.conn.routine = true
		return fn(tx)
	})
}

// KeepErasing follows this process's writes with Erase, until stop is called. Call that before Close.
func (s *Store) KeepErasing(log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.eraseUntilDone(ctx, log) })
	return func() {
		cancel()
		running.Wait()
		if !s.writer.changed.Load() || s.damaged.Load() {
			return
		}
		last, cancel := context.WithTimeout(context.Background(), eraseAtExit)
		defer cancel()
		_ = s.Erase(last) // The next process to stay running does what is left.
	}
}

func (s *Store) eraseUntilDone(ctx context.Context, log *slog.Logger) {
	var finished time.Time
	wait := eraseEvery
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		wait = eraseEvery
		due := s.writer.changed.Swap(false) || time.Since(finished) > eraseAnyway
		if !due || s.damaged.Load() {
			continue
		}
		started := time.Now()
		if err := s.Erase(ctx); err != nil {
			s.writer.changed.Store(true)
			if ctx.Err() == nil {
				log.Warn("deleted text is not yet erased from the database; trying again shortly", "error", err)
			}
			continue
		}
		finished = time.Now()
		wait = max(eraseEvery, eraseRest*finished.Sub(started))
	}
}
