package meaning

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
)

const (
	lookEvery = 500 * time.Millisecond
	// batchSize is small, so that a query does not wait long behind a batch at a local model.
	batchSize = 16
	// longestBatchWait is the longest time between tries while the model fails.
	longestBatchWait = 30 * time.Second
	// longestRetryAfter bounds the wait that an endpoint may ask for.
	longestRetryAfter = 10 * time.Minute
)

func (s *Service) watch(ctx context.Context) {
	var failing bool
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lookEvery):
		}
		err := s.look(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Warn("cannot look for texts that need vectors; trying again", "error", err)
		}
		failing = err != nil
	}
}

// look sets each namespace to work by itself, so that one slow model holds up no other.
func (s *Service) look(ctx context.Context) error {
	namespaces, err := db.Get(ctx, s.store, (*db.Tx).MeaningNamespaces)
	if err != nil {
		return err
	}
	s.mu.Lock()
	maps.DeleteFunc(s.states, func(namespace string, _ *state) bool { return !slices.Contains(namespaces, namespace) })
	s.mu.Unlock()
	for _, namespace := range namespaces {
		setting, err := s.setting(ctx, namespace)
		if err != nil {
			return err
		}
		if setting == nil {
			continue
		}
		e := s.embedder(setting)
		if e.working.CompareAndSwap(false, true) {
			s.running.Go(func() { e.work(ctx) })
		}
	}
	return s.store.DropUnusedVectors(ctx)
}

// work goes on until nothing waits, the model fails, or the setting changes.
func (e embedder) work(ctx context.Context) {
	defer e.working.Store(false)
	for {
		e.recordUsage(ctx)
		var resting bool
		e.locked(func() { resting = e.batches.holds(&e.Model) })
		if resting || !usable(&e.Model) {
			return
		}
		progressed, err := e.step(ctx)
		if ctx.Err() != nil {
			return
		}
		e.report(ctx, err)
		if err != nil || !progressed {
			return
		}
		e.SearchSetting, err = e.service.setting(ctx, e.Namespace)
		if err != nil || e.SearchSetting == nil || e.Space() != e.space {
			return
		}
	}
}

// step does a batch of each kind, so that a new memory does not wait for a large import of documents.
func (e embedder) step(ctx context.Context) (progressed bool, err error) {
	if !e.Calibrated() {
		return true, e.calibrate(ctx)
	}
	progressed, err = e.embedTools(ctx)
	if err != nil {
		return false, err
	}
	for _, corpus := range db.Corpora {
		batch, err := e.service.store.TakeVectorBatch(ctx, corpus, e.SearchSetting, batchSize)
		if err == nil && batch != nil {
			progressed = true
			err = e.embedBatch(ctx, batch)
		}
		if err != nil {
			return false, err
		}
	}
	return progressed, nil
}

func (e embedder) embedBatch(ctx context.Context, batch *db.VectorBatch) error {
	vectors, err := e.embedAll(ctx, e.Options.TextPrefix, batch.Texts)
	if err != nil {
		_ = e.service.store.ReleaseVectorBatch(context.WithoutCancel(ctx), batch) // Or else its hold runs out.
		if mayBlameInput(err) {                                                   // embedAll has such an error only of a text of its own.
			return err
		}
		return chatmodel.WithoutInput(err) // It is shown and logged, and the texts may be private.
	}
	return e.service.store.SaveVectors(context.WithoutCancel(ctx), batch, vectors)
}

// report notes how a step ended, where every node can show it.
func (e embedder) report(ctx context.Context, failure error) {
	var problem model.Phrase
	if failure != nil {
		problem = model.PhraseOf(failure)
	}
	var wasFailing bool
	e.locked(func() {
		wasFailing = e.batches.failures > 0
		if failure == nil {
			e.batches = outage{}
			return
		}
		e.batches.extend(&e.Model, problem, longestBatchWait)
		refusal, refused := errors.AsType[*chatmodel.Error](failure)
		if refused && refusal.RetryAfter != nil {
			e.batches.until = time.Now().Add(min(*refusal.RetryAfter, longestRetryAfter))
		}
	})
	if problem.Text == e.Problem.Text {
		return
	}
	if failure != nil && !wasFailing {
		e.service.log.Warn("cannot make vectors; trying again", "namespace", e.Namespace, "error", failure)
	}
	// If this fails, the next step tries again.
	_ = e.service.store.Write(ctx, func(tx *db.Tx) error { return tx.SaveSearchProblem(e.Namespace, problem) })
}

func (e embedder) recordUsage(ctx context.Context) {
	usage := model.DailyUsage{Model: e.Model.Model}
	e.locked(func() {
		usage.Usage = e.used
		e.used = model.Usage{}
	})
	if usage.Requests > 0 && e.service.store.RecordEmbedding(ctx, e.Namespace, usage) != nil {
		e.locked(func() { e.used.Add(usage.Usage) })
	}
}
