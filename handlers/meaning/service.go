// Package meaning lets searches use an embedding model: it makes the vectors of stored texts and of
// tools in the background, and those of queries as they come. The model is always another program:
// in pure Go (hugot on GoMLX), even all-MiniLM-L6-v2 took 217 ms of CPU for one short query.
package meaning

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/backend"
)

// Service is safe for concurrent use.
type Service struct {
	// ToolTexts lists the tools that a namespace's search_tools can find. Set it before Start.
	ToolTexts func(namespace string) []string

	store *db.Store
	http  *http.Client
	log   *slog.Logger

	mu     sync.Mutex
	states map[string]*state

	stop    context.CancelFunc
	running sync.WaitGroup
}

// state is what a process holds for one namespace, for as long as its vectors are of one space.
type state struct {
	space string
	cache search.VectorCache
	// tools holds each tool's vector by its text. The map is replaced, never changed.
	tools atomic.Pointer[map[string]search.Vector]
	// working is set while vectors are being made.
	working atomic.Bool

	mu sync.Mutex
	// queries and batches fail apart: a model may be too slow for a search, and still get through the queue.
	queries, batches outage
	// used is what has yet to be recorded.
	used model.Usage
}

// outage is a run of failures, during which the model is left alone for a while.
type outage struct {
	reason   model.Phrase
	failures int
	until    time.Time
	// revision is the model's. An edit of the model may be the cure, so it ends the wait.
	revision int64
}

func (o *outage) holds(m *model.AIModel) bool {
	return o.revision == m.Revision && time.Now().Before(o.until)
}

func (o *outage) extend(m *model.AIModel, reason model.Phrase, longest time.Duration) {
	wait := min(time.Second<<min(o.failures, 10), longest)
	*o = outage{reason, o.failures + 1, time.Now().Add(wait), m.Revision}
}

// New makes a Service, which sends nothing until a namespace is given a model.
func New(store *db.Store, backends *backend.Client, log *slog.Logger) *Service {
	return &Service{
		ToolTexts: func(string) []string { return nil },
		store:     store, http: backends.Streaming(), log: log, states: map[string]*state{}, stop: func() {},
	}
}

// Start makes vectors in the background until Close.
func (s *Service) Start() {
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	s.running.Go(func() { s.watch(ctx) })
}

// Close stops the background work. What is left stays queued.
func (s *Service) Close() {
	s.stop()
	s.running.Wait()
}

func (s *Service) stateOf(setting *model.SearchSetting) *state {
	space := setting.Space()
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.states[setting.Namespace]
	if held == nil || held.space != space {
		held = &state{space: space}
		held.tools.Store(&map[string]search.Vector{})
		s.states[setting.Namespace] = held
	}
	return held
}

func (st *state) locked(do func()) {
	st.mu.Lock()
	defer st.mu.Unlock()
	do()
}

func (s *Service) setting(ctx context.Context, namespace string) (*model.SearchSetting, error) {
	return db.Get(ctx, s.store, func(tx *db.Tx) (*model.SearchSetting, error) { return tx.SearchSetting(namespace) })
}
