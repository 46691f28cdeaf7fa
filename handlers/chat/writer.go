package chat

import (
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
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/op"
)

// cutShort is a reply's meta until it is done, so that it is marked whatever ends it.
var cutShort = jsontext.Value(`{"cut_short":true}`)

// writer writes one reply in the background, until it ends or must ask a person.
type writer struct {
	*Service
	namespace string
	principal model.Principal
	userID    string
	ref       agent.MessageRef
	tools     *toolbox
	cancel    context.CancelCauseFunc

	// mu guards what follows. Only the goroutine in work changes turn, and so may read it freely.
	mu      sync.Mutex
	turn    model.Turn
	changed chan struct{}
	// unsavedUsage is usage that the next store commits, together with the text that it paid for.
	unsavedUsage []model.DailyUsage

	commitMu sync.Mutex
}

// launch starts a writer on a turn that is stored as being written.
func (s *Service) launch(
	ctx context.Context,
	r *op.Request,
	sessionID string,
	turn model.Turn,
	tools *toolbox,
	detach bool,
) (Written, error) {
	ref := agent.MessageRef{MessageID: turn.ID, SessionRef: agent.SessionRef{SessionID: sessionID}}
	w := &writer{
		Service: s, namespace: r.Namespace(), principal: r.Caller.Principal, ref: ref, tools: tools, turn: turn,
		userID: r.Caller.UserID, changed: make(chan struct{}),
	}
	life, cancel := context.WithCancelCause(s.life)
	w.cancel = cancel
	turn = w.snapshot()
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
	state, err := w.workRecovering(ctx)
	cause := context.Cause(ctx)
	switch {
	case state == model.ReplyDone:
	case errors.Is(cause, errShutDown):
		state = model.ReplyInterrupted
	case cause != nil:
		state = model.ReplyStopped
	case err != nil:
		state = model.ReplyFailed
		if model.CodeOf(err) == model.InternalError {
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
	w.change(func(*model.Reply) {}) // Wakes those who watch.
}

// workRecovering turns a panic into an error, so that a fault in one reply does not end the gateway.
func (w *writer) workRecovering(ctx context.Context) (_ model.ReplyState, err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			// Never shown: it is logged, and the reply says that an internal error ended it.
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := w.writing.Take(ctx, w.principal, 1); err != nil {
		return "", err
	}
	defer w.writing.Give(w.principal, 1)
	lease := &budget.Lease{Principal: w.principal}
	defer lease.Release()
	return w.work(budget.With(ctx, lease))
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

// change runs fn, which may alter anything that mu guards, and wakes those who watch.
func (w *writer) change(fn func(*model.Reply)) {
	w.mu.Lock()
	defer w.mu.Unlock()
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
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.changed
}

func (w *writer) snapshot() model.Turn {
	w.mu.Lock()
	defer w.mu.Unlock()
	return model.Turn{Message: w.turn.Message, Reply: w.turn.Reply.Clone()}
}

// commit stores the reply in a state, and its usage in the same transaction. It cancels the writer
// if the reply has been stopped or deleted meanwhile, or its person may no longer chat.
func (w *writer) commit(state model.ReplyState) error {
	w.commitMu.Lock()
	defer w.commitMu.Unlock()
	w.mu.Lock()
	content := w.turn.Content
	reply := w.turn.Reply.Clone()
	usage := slices.Clone(w.unsavedUsage)
	w.mu.Unlock()
	reply.State = state
	reply.AliveAt = model.Now()

	err := w.store.Write(context.Background(), func(tx *db.Tx) error {
		for _, used := range usage {
			if err := tx.RecordUsage(w.namespace, w.userID, used); err != nil {
				return err
			}
		}
		session, stored, err := readTurn(tx, w.namespace, w.ref)
		if err != nil && model.CodeOf(err) != model.NotFound {
			return err
		}
		if !stored.Is(model.ReplyWriting) {
			reply.Stopping = true
			return nil
		}
		allowed, err := mayChat(tx, w.userID)
		if err != nil {
			return err
		}
		reply.Stopping = stored.Reply.Stopping || !allowed
		if reply.Stopping && state == model.ReplyAsking {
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
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unsavedUsage = w.unsavedUsage[len(usage):]
	return nil
}

// mayChat is true for the command line, which has no user.
func mayChat(tx *db.Tx, userID string) (bool, error) {
	if userID == "" {
		return true, nil
	}
	user, err := tx.UserByID(userID)
	if model.CodeOf(err) == model.NotFound {
		return false, nil
	}
	return !user.Disabled && user.Role.Scopes().Allow(model.WebWrite), err
}

func storeTurn(tx *db.Tx, session *model.Session, turn *model.Turn, content string) error {
	grown := content != turn.Content
	turn.Content = content
	if err := dropEarlierTries(tx, session, turn); err != nil {
		return err
	}
	if turn.Is(model.ReplyDone) {
		turn.Meta = nil
	} else if !grown {
		return tx.SaveReply(session, turn)
	}
	if err := tx.UpdateMessage(session, &turn.Message); err != nil {
		return err
	}
	return tx.SaveReply(session, turn)
}
