package db

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"
)

const (
	// erasePages is how many pages one step looks at or gives back.
	erasePages = 256
	// sparePages stay free for the next writes, since a file that grows is slower to write.
	sparePages = 64
	// incrementalVacuum is the value of PRAGMA auto_vacuum that lets a file shrink in steps.
	incrementalVacuum = 2
	// A checkpoint holds writes up while it waits for reads, so it waits briefly and tries again.
	checkpointPatience = 100 * time.Millisecond
	checkpointAttempts = 10
)

// eraseFiles finishes what secure_delete begins, which is to zero each deleted row and freed page.
func (e *sqliteEngine) eraseFiles(ctx context.Context, erase eraser, database *pool) error {
	if err := erase.freePages(ctx); err != nil {
		return err
	}
	// The gaps take long in a large file, and most text is gone without them.
	if err := e.emptyLog(ctx, database); err != nil && !errors.Is(err, errBusy) {
		return err
	}
	if err := erase.pageGaps(ctx); err != nil {
		return err
	}
	return e.emptyLog(ctx, database)
}

// eraseFiles leaves PostgreSQL's files to its own vacuum.
func (*postgres) eraseFiles(context.Context, eraser, *pool) error { return nil }

// makeErasable rewrites, once, a file that is new or from before secure_delete. A failure only puts
// that off until the next start, since a database on a full disk must still open.
func makeErasable(ctx context.Context, path string) {
	// A connection of its own keeps the temporary copy on disk.
	own, err := openExisting(path, "secure_delete(1)")
	if err != nil {
		return
	}
	defer own.Close()
	var mode int
	err = own.QueryRowContext(ctx, `PRAGMA auto_vacuum`).Scan(&mode)
	if err == nil && mode != incrementalVacuum {
		_, err = own.ExecContext(ctx, `PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	if err != nil {
		slog.Warn("the database was not rewritten, so it keeps its size and the text deleted before the upgrade; "+
			"the next start tries again", "error", err)
	}
}

// freePages shortens the file by the pages that hold nothing.
func (e eraser) freePages(ctx context.Context) error {
	var free int
	err := e.read(ctx, func(tx *Tx) (err error) {
		free, err = one(tx, column[int], `SELECT freelist_count FROM pragma_freelist_count`)
		return err
	})
	for ; free > sparePages && err == nil; free -= erasePages {
		err = e.write(ctx, func(tx *Tx) error {
			return tx.exec(fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, erasePages))
		})
	}
	return err
}

// emptyLog moves the write-ahead log, which holds earlier versions of pages, into the file and cuts it to nothing.
func (e *sqliteEngine) emptyLog(ctx context.Context, database *pool) error {
	own := &conn{pool: database}
	defer own.close()
	const setTimeout = `PRAGMA busy_timeout = %d`
	defer func() { _ = own.control(fmt.Sprintf(setTimeout, busyTimeout.Milliseconds())) }()
	// A passive checkpoint does most of the copying while writes go on.
	err := errors.Join(own.control(fmt.Sprintf(setTimeout, checkpointPatience.Milliseconds())),
		own.control(`PRAGMA wal_checkpoint(PASSIVE)`))
	for attempt := 0; attempt < checkpointAttempts && err == nil; attempt++ {
		var busy bool
		busy, err = e.truncateLog(ctx, own)
		if !busy {
			return err
		}
		time.Sleep(checkpointPatience)
	}
	if err != nil {
		return err
	}
	return errBusy
}

func (e *sqliteEngine) truncateLog(ctx context.Context, own *conn) (busy bool, err error) {
	// It queues as a writer does, or a busy one would starve it.
	turn := newLock(filepath.Join(e.dir, "write.lock"))
	if _, err := turn.TryLockContext(ctx, time.Millisecond); err != nil {
		return false, err
	}
	defer turn.Close()
	return one(&Tx{ctx: ctx, conn: own}, func(busy *bool) []any { return []any{busy, new(int), new(int)} },
		`PRAGMA wal_checkpoint(TRUNCATE)`)
}
