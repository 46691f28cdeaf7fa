// Package chat holds the operations by which a model replies in a chat. A reply is written in the
// background and stored as it grows, so any node can show it, stop it, or take a decision on it.
package chat

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

const (
	// storeEvery is how often a reply is stored while it is written, and how soon another node's stop is seen.
	storeEvery = 500 * time.Millisecond
	// abandonedAfter is the silence after which a reply's writer is taken to have died.
	abandonedAfter = 20 * time.Second
	// maxWriting bounds the replies that hold a prompt and an answer in memory. One person gets at most half.
	maxWriting = 64
)

// Why a writer was cancelled.
var (
	errStopped  = model.Problemf("chat.stopped", "the reply was stopped")
	errShutDown = model.Problemf("chat.shutting_down", "the server is shutting down")
)

// Service is what the operations run on.
type Service struct {
	store   *db.Store
	catalog *catalog.Catalog
	meaning *meaning.Service
	http    *http.Client
	log     *slog.Logger

	life    context.Context
	end     context.CancelCauseFunc
	working sync.WaitGroup
	// mu orders the start of a writer with Close.
	mu sync.Mutex
	// writers are this node's, by message id.
	writers sync.Map
	writing *budget.Pool
	quirks  quirkBook
}

// New makes the service.
func New(
	store *db.Store, catalog *catalog.Catalog, meanings *meaning.Service, backends *backend.Client, log *slog.Logger,
) *Service {
	s := &Service{store: store, catalog: catalog, meaning: meanings, http: backends.Streaming(), log: log}
	s.writing = budget.NewPool(maxWriting)
	s.quirks.pages = map[quirkKey]*quirkPage{}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

// Operations lists the chat_* operations.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{
		op.Define(s.store, s, Reply{}),
		op.Define(s.store, s, Regenerate{}),
		op.Define(s.store, s, Stop{}),
		op.Define(s.store, s, Decide{}),
		op.Define(s.store, s, GetTranscript{}),
		op.Define(s.store, s, GetTurn{}),
		op.Define(s.store, s, FitLore{}),
		op.Define(s.store, s, TestModel{}),
		op.Define(s.store, s, ListEndpointModels{}),
	}
}

// Close cuts short the replies that are being written, and stores what they have.
func (s *Service) Close() {
	s.mu.Lock()
	s.end(errShutDown)
	s.mu.Unlock()
	s.working.Wait()
	s.http.CloseIdleConnections()
}

func (s *Service) endpoint(m *model.AIModel) (chatmodel.Endpoint, error) {
	key, err := s.store.RevealKey(m)
	var address string
	if err == nil {
		address, err = secret.BaseURL{URL: m.BaseURL, Sealed: m.SealedURL}.Reveal(s.store.Vault())
	}
	if err != nil {
		err = model.Errorf(
			model.BackendError,
			"chat.model_key_unreadable",
			"the stored API key cannot be decrypted; enter it again",
		)
	}
	return chatmodel.Endpoint{HTTP: s.http, BaseURL: address, Key: key}, err
}

func (s *Service) writerOf(messageID string) *writer {
	found, _ := s.writers.Load(messageID)
	w, _ := found.(*writer)
	return w
}

// refresh adds to a stored turn what this node has written since, or marks it interrupted if its writer is gone.
func (s *Service) refresh(turn *model.Turn) {
	if !turn.Is(model.ReplyWriting) {
		return
	}
	w := s.writerOf(turn.ID)
	if w != nil {
		latest := w.snapshot()
		if latest.Seq == turn.Seq && latest.Reply.Version > turn.Reply.Version {
			*turn = latest
		}
	} else if turn.Reply.AliveAt.Add(abandonedAfter) < model.Now() {
		turn.Reply.State = model.ReplyInterrupted
	}
}

func readTurn(tx *db.Tx, namespace string, ref agent.MessageRef) (model.Session, model.Turn, error) {
	session, err := tx.Session(namespace, ref.SessionID)
	if err != nil {
		return session, model.Turn{}, err
	}
	turn, err := tx.Turn(&session, ref.MessageID)
	return session, turn, err
}

// watch returns a turn once it is past a version or no longer being written, or when timeout fires.
func (s *Service) watch(
	ctx context.Context,
	r *op.Request,
	ref agent.MessageRef,
	version int64,
	timeout <-chan time.Time,
) (turn model.Turn, err error) {
	for {
		var changed <-chan struct{}
		w := s.writerOf(ref.MessageID)
		if w != nil {
			changed = w.nextChange()
		}
		err = r.Read(ctx, func(tx *db.Tx) (err error) {
			_, turn, err = readTurn(tx, r.Namespace(), ref)
			return err
		})
		s.refresh(&turn)
		if err != nil || !turn.Is(model.ReplyWriting) || turn.Reply.Version > version {
			return turn, err
		}
		select {
		case <-changed:
		case <-time.After(storeEvery / 2):
		case <-timeout:
			return turn, nil
		case <-ctx.Done():
			return turn, ctx.Err()
		}
	}
}

// requirePerson refuses keys. A model's tool calls count as a key's, so a model cannot approve its own call.
func requirePerson(r *op.Request) error {
	if !r.Caller.Roaming {
		return model.Errorf(
			model.PermissionDenied,
			"chat.needs_person",
			"only a person can do this, in the console or on the command line",
		)
	}
	return nil
}

func personOnlySpec(effect op.Effect, name, description string) op.Spec {
	return op.Spec{
		Name:        name,
		Description: description + " No key can call this.",
		Scope:       model.WebWrite,
		Effect:      effect,
	}
}
