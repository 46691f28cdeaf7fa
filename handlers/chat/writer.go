package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/op"
)

// cutShort is a reply's meta until it is done, so that it is marked whatever ends it.
var cutShort = jsontext.Value(`{"cut_short":true}`)

// writer carries one reply on, until it ends or must ask a person.
type writer struct {
	*Service
	namespace string
	ref       agent.MessageRef
	tools     *toolbox
	cancel    context.CancelCauseFunc

	// changing guards what follows. Only the goroutine in work changes turn, and so may read it freely.
	changing sync.Mutex
	turn     model.Turn
	changed  chan struct{}
	// unbooked is usage that the next store commits, together with the text that it paid for.
	unbooked []model.DailyUsage

	storing sync.Mutex
}

// launch starts a writer on a turn that is stored as being written.
func (s *Service) launch(ctx context.Context, r *op.Request, sessionID string, turn model.Turn, tools *toolbox, detach bool) (Written, error) {
	ref := agent.MessageRef{MessageID: turn.ID, SessionRef: agent.SessionRef{SessionID: sessionID}}
	w := &writer{Service: s, namespace: r.Namespace(), ref: ref, tools: tools, turn: turn, changed: make(chan struct{})}
	life, cancel := context.WithCancelCause(s.life)
	w.cancel, turn = cancel, w.snapshot()
	s.mu.Lock()
	if s.life.Err() == nil {
		s.writers.Store(turn.ID, w)
		s.working.Go(func() { w.run(life) })
	}
	s.mu.Unlock()
	var err error
	if !detach {
		turn, err = s.watch(ctx, r, ref, math.MaxInt64, nil)
	}
	return Written{Turn: turn}, err
}

func (w *writer) run(ctx context.Context) {
	var heartbeat sync.WaitGroup
	heartbeat.Go(func() { w.storeRegularly(ctx) })
	state, err := w.workSafely(ctx)
	switch cause := context.Cause(ctx); {
	case state == model.ReplyDone:
	case errors.Is(cause, errShutDown):
		state = model.ReplyInterrupted
	case cause != nil:
		state = model.ReplyStopped
	case err != nil:
		if state = model.ReplyFailed; model.CodeOf(err) == model.InternalError {
			w.log.Error("a reply failed", "cause", err)
		}
		w.noteFailure("", op.Coded(err))
	}
	w.cancel(nil)
	heartbeat.Wait()
	if err := w.commit(state); err != nil {
		w.log.Error("a reply could not be stored", "cause", err)
	}
	w.writers.CompareAndDelete(w.ref.MessageID, w)
	w.change(func(*model.Reply) {})
}

// workSafely does what the guard does for a call: a fault in one reply must not end the gateway.
func (w *writer) workSafely(ctx context.Context) (_ model.ReplyState, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return w.work(ctx)
}

func (w *writer) storeRegularly(ctx context.Context) {
	ticker := time.NewTicker(storeEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			_ = w.commit(model.ReplyWriting) // The next one stores all of this too, and the last reports its failure.
		}
	}
}

// change runs fn, which may alter anything that changing guards, and wakes those who watch.
func (w *writer) change(fn func(*model.Reply)) {
	w.changing.Lock()
	defer w.changing.Unlock()
	fn(w.turn.Reply)
	w.turn.Reply.Version++
	close(w.changed)
	w.changed = make(chan struct{})
}

func (w *writer) noteFailure(modelName string, err error) {
	failure := model.Failure{Model: modelName, Reason: err.Error(), Phrase: model.PhraseOf(err)}
	w.change(func(r *model.Reply) { r.Failures = append(r.Failures, failure) })
}

func (w *writer) nextChange() <-chan struct{} {
	w.changing.Lock()
	defer w.changing.Unlock()
	return w.changed
}

func (w *writer) snapshot() model.Turn {
	w.changing.Lock()
	defer w.changing.Unlock()
	return model.Turn{Message: w.turn.Message, Reply: w.turn.Reply.Clone()}
}

// commit stores the reply in a state, and its usage in the same transaction. It cancels the writer
// if the reply has been stopped or deleted meanwhile.
func (w *writer) commit(state model.ReplyState) error {
	w.storing.Lock()
	defer w.storing.Unlock()
	w.changing.Lock()
	content, reply, usage := w.turn.Content, w.turn.Reply.Clone(), slices.Clone(w.unbooked)
	w.changing.Unlock()
	reply.State, reply.AliveAt = state, model.Now()

	err := w.store.Write(context.Background(), func(tx *db.Tx) error {
		for _, used := range usage {
			if err := tx.RecordUsage(w.namespace, used); err != nil {
				return err
			}
		}
		session, stored, err := readTurn(tx, w.namespace, w.ref)
		if err != nil && model.CodeOf(err) != model.NotFound {
			return err
		} else if reply.Stopping = !stored.Is(model.ReplyWriting); reply.Stopping {
			return nil
		}
		if reply.Stopping = stored.Reply.Stopping; reply.Stopping && state == model.ReplyAsking {
			reply.State = model.ReplyStopped
		}
		stored.Reply = reply
		return storeTurn(tx, &session, &stored, content)
	})
	if err != nil {
		return err
	}
	if reply.Stopping {
		w.cancel(errStopped)
	}
	w.changing.Lock()
	defer w.changing.Unlock()
	w.unbooked = w.unbooked[len(usage):]
	return nil
}

func storeTurn(tx *db.Tx, session *model.Session, turn *model.Turn, content string) error {
	done := turn.Is(model.ReplyDone)
	if done {
		for _, id := range turn.Reply.Replaces {
			old, err := tx.Message(session, id)
			if err == nil {
				err = tx.DeleteMessage(session, &old)
			}
			if err != nil && model.CodeOf(err) != model.NotFound {
				return err
			}
		}
		turn.Meta, turn.Reply.Replaces = nil, nil
	}
	if !done && content == turn.Content {
		return tx.SaveReply(session, turn)
	}
	turn.Content = content
	return cmp.Or(tx.UpdateMessage(session, &turn.Message), tx.SaveReply(session, turn))
}
