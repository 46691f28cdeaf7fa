package db

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/valyala/bytebufferpool"

	"github.com/catflap/catflap/db/model"
)

// ResultsFileName is the name of the stored results in the data folder.
const ResultsFileName = "results.db"

var resultTables = tableSet{migrations: "results", file: ResultsFileName, expendable: true}

var resultBuffers bytebufferpool.Pool

const sweepResultsEvery = time.Minute

// resultLimits bound the stored results, in compressed bytes.
type resultLimits struct {
	ownerCount           int
	ownerBytes, allBytes int64
}

// Results keeps the results that were over a budget, apart from the database and so out of its backups.
// It opens nothing until it is used.
type Results struct {
	store   *Store
	log     *slog.Logger
	limits  resultLimits
	readers atomic.Pointer[readers]
	stop    context.CancelFunc
	sweeper sync.WaitGroup

	// mu is held to open, to write and to close.
	mu     sync.Mutex
	writer soleUser
	// unswept and uncounted are what this process has stored since it last held all, or an owner, to the limits.
	unswept   int64
	uncounted map[model.Principal]resultUse
}

type resultUse struct {
	count int
	bytes int64
}

// Results gives the stored results, and from the first call on removes them as they expire.
func (s *Store) Results(log *slog.Logger) *Results {
	s.resultsOnce.Do(func() {
		ctx, stop := context.WithCancel(context.Background())
		s.results = &Results{
			store: s, log: log, stop: stop, uncounted: map[model.Principal]resultUse{},
			limits: resultLimits{ownerCount: 256, ownerBytes: 64 << 20, allBytes: 512 << 20},
		}
		s.results.sweeper.Go(func() { s.results.sweepUntil(ctx) })
	})
	return s.results
}

// closeResults leaves the results for the next start.
func (s *Store) closeResults() {
	r := s.results
	if r == nil {
		return
	}
	r.stop()
	r.sweeper.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	opened := r.readers.Load()
	if opened != nil {
		r.writer.conn.close()
		opened.close()
		_ = opened.pool.Close() // Every write has been committed.
	}
}

func (r *Results) open(ctx context.Context) (*readers, error) {
	if r.readers.Load() != nil {
		return r.readers.Load(), nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.readers.Load() != nil {
		return r.readers.Load(), nil
	}
	ctx = context.WithoutCancel(ctx)
	pool, err := r.store.engine.open(ctx, resultTables)
	if errors.Is(err, errDamaged) {
		if err = errors.Join(os.Remove(r.path()), removeSidecars(r.path())); err == nil {
			pool, err = r.store.engine.open(ctx, resultTables)
		}
	}
	if err != nil {
		return nil, err
	}
	r.writer = soleUser{conn{pool: pool}}
	r.readers.Store(newReaders(pool))
	return r.readers.Load(), nil
}

func (r *Results) path() string { return filepath.Join(r.store.dir, ResultsFileName) }

func (r *Results) write(ctx context.Context, fn func(*Tx) error) error {
	if _, err := r.open(ctx); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.writer.run(context.WithoutCancel(ctx), fn)
}

// Keep stores a result where every node can read it, and makes room by dropping its owner's oldest.
func (r *Results) Keep(ctx context.Context, result model.StoredResult) error {
	buffer := resultBuffers.Get()
	defer resultBuffers.Put(buffer)
	body := s2.Encode(buffer.B, result.Body)
	buffer.B = body[:cap(body)] // The pool drops a buffer that is much larger than its usual contents.
	err := r.write(ctx, func(tx *Tx) error {
		err := tx.exec(`INSERT INTO call_results (id, owner, server_id, tool, stored_at, size, is_json, body)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			result.ID, string(result.Owner), result.ServerID, result.Tool,
			int64(model.Now()), len(body), result.IsJSON, body)
		if err != nil {
			return err
		}
		return r.makeRoom(tx, result.Owner, int64(len(body)))
	})
	if err != nil {
		r.log.ErrorContext(ctx, "a result over the budget was not stored", "error", err)
	}
	return err
}

// Find reads a result. It calls reserve with the result's size before it takes that much memory.
func (r *Results) Find(
	ctx context.Context, key model.ResultKey, reserve func(size int) error,
) (model.StoredResult, error) {
	found := model.StoredResult{ResultKey: key}
	opened, err := r.open(ctx)
	if err != nil {
		return found, err
	}
	var body []byte
	err = opened.runFor(ctx, key.Owner, func(tx *Tx) error {
		return tx.each([]any{&found.Tool, &found.IsJSON, &body}, func() error { return nil },
			`SELECT tool, is_json, body FROM call_results WHERE owner = ? AND id = ? AND stored_at > ? AND server_id = ?`,
			string(key.Owner), key.ID, int64(model.Now().Add(-model.ResultLifetime)), key.ServerID)
	})
	if err != nil {
		return found, err
	}
	if body == nil {
		return found, model.ResultGone()
	}
	size, err := s2.DecodedLen(body)
	if err == nil {
		err = reserve(size)
	}
	if err == nil {
		found.Body, err = s2.Decode(nil, body)
	}
	return found, err
}
