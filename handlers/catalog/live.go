package catalog

import (
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/ratelimit"
	"github.com/catflap/catflap/handlers/shape"
)

// LiveServer is a server compiled for serving. It never changes; the catalog swaps in a new one.
type LiveServer struct {
	model.Server
	tools    *toolSet
	switches []model.Switch
	// switched holds the tools that switches change, by name, and tooNew is that of tools with their listings.
	switched map[string]switchedTool
	tooNew   []jsontext.Value
	prefixes model.Prefixes
	keys     map[model.Hash]*LiveKey
	owner    *LiveKey
	// budget and reader are nil unless the server has a ResultBudget.
	budget *shape.Budget
	reader *resultReader
	// OAuth is nil unless the server names an issuer.
	OAuth *LiveIssuer
	// access is nil unless the server has access rules.
	access *liveAccess
	// lists holds a *sharedLists for each set of rights that a key has been made with.
	lists sync.Map
}

// LiveKey is what one client may do on a LiveServer, whether it came with a key, with a token or over stdio.
type LiveKey struct {
	model.Key
	Server *LiveServer
	// Grant is set for the holder of an OAuth token or of a Pass.
	Grant  Grant
	caller op.Caller
	// listing is shared by the keys that have the same rights.
	listing   func() jsontext.Value
	callable  func() []*op.Info
	offerings func() Offerings
	// usedAt is carried over when the server is compiled again.
	usedAt *atomic.Int64
}

// ownerID is the id of the Owner, who presents no key.
const ownerID = "owner"

// newLiveServer compiles a server, carrying over from before, which may be nil, when its keys were used.
func newLiveServer(stored *storedServer, before *LiveServer, limits *ratelimit.Limits) *LiveServer {
	live := &LiveServer{
		Server: stored.server, tools: stored.tools, switches: stored.switches,
		prefixes: stored.prefixes, keys: map[model.Hash]*LiveKey{},
	}
	live.applySwitches(stored.switches)
	live.applyBudget()
	live.owner = live.newKey(model.Key{ID: ownerID, Scopes: model.Scopes{model.Admin}},
		op.Caller{Principal: model.LocalPrincipal, Actor: "stdio"})
	live.access = newLiveAccess(stored, limits)
	live.OAuth = newLiveIssuer(stored, live.plainKey)
	for _, key := range stored.keys {
		if key.RevokedAt != 0 {
			continue
		}
		k := live.storedKey(key)
		if k == nil {
			continue
		}
		k.caller.Limiter = limits.Of(key.ID, key.RatePerMinute)
		if before != nil && before.keys[key.Hash] != nil {
			k.usedAt = before.keys[key.Hash].usedAt
		}
		live.keys[key.Hash] = k
	}
	return live
}

// Owner is the key of a stdio client. It can open the data folder anyway, so it has every scope that a key can.
func (s *LiveServer) Owner() *LiveKey { return s.owner }

// Key finds a key by id, or the Owner by its id. It is nil once the key is revoked or has expired.
func (s *LiveServer) Key(id string) *LiveKey {
	if id == ownerID {
		return s.owner
	}
	for _, key := range s.keys {
		if key.ID == id && !key.Expired() {
			return key
		}
	}
	return nil
}

func (s *LiveServer) authenticate(hash model.Hash) *LiveKey {
	key := s.keys[hash]
	if key == nil || key.Expired() {
		return nil
	}
	key.usedAt.Store(int64(model.Now()))
	return key
}

func (s *LiveServer) list(caller *op.Caller) jsontext.Value {
	if s.ToolSearch {
		return s.withReader(searchListing())
	}
	list := jsontext.Value("[")
	for i, tool := range s.tools.list {
		if s.shows(caller, tool.Info()) {
			list = appendItem(list, s.listingAt(i))
		}
	}
	return s.withReader(append(list, ']'))
}

// Caller describes the key to the guard, for a call that came in by door.
func (k *LiveKey) Caller(door model.Door) *op.Caller {
	caller := k.caller
	caller.Door = door
	return &caller
}

// Principal is whom the key's calls are made for.
func (k *LiveKey) Principal() model.Principal { return k.caller.Principal }

// Tools is the JSON array for tools/list: what this key may call. It is encoded once, and must not be changed.
func (k *LiveKey) Tools() jsontext.Value { return k.listing() }
