package mcp

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	maxSessionID = 1024
	// maxCapabilities is how much of a client's capabilities fits in an id of that length.
	maxCapabilities = 512
	// maxEnded is how many ended sessions are remembered for certain; twice as many may be.
	maxEnded = 32768

	// An id is a signature, a nonce, a node, a revision and the capabilities, in that order.
	signatureSize = 16
	nodeAt        = signatureSize + 16
	revisionAt    = nodeAt + 4
	headSize      = revisionAt + len(wire.Rev20250326)
)

// handshake is what a client and the server settled in initialize.
type handshake struct {
	Revision     wire.Revision  `json:"protocolVersion"`
	Capabilities jsontext.Value `json:"capabilities"`
}

func handshakeOf(initialize *wire.Message) (*handshake, error) {
	var asked handshake
	err := initialize.Params.Decode(&asked)
	if asked.Capabilities.Kind() != '{' || asked.Capabilities.Compact() != nil {
		asked.Capabilities = nil
	}
	return &handshake{wire.Negotiate(asked.Revision), asked.Capabilities}, err
}

// handshakeIn returns the handshake of the first initialize among messages, if there is one.
func handshakeIn(messages []wire.Message) *handshake {
	at := slices.IndexFunc(messages, func(m wire.Message) bool { return m.Method == "initialize" })
	if at < 0 {
		return nil
	}
	agreed, _ := handshakeOf(&messages[at]) // The method itself reports bad params.
	return agreed
}

// handshake opens the session id only when asked, which a plain call never does.
func (p *peer) handshake() handshake {
	var agreed handshake
	if p.agreed != nil {
		agreed = *p.agreed
	} else {
		_, agreed, _ = p.gateway.signer.open(p.sessionID, p.key.ID)
	}
	agreed.Revision = cmp.Or(p.statedRevision(), agreed.Revision, wire.Rev20250326)
	return agreed
}

// signer makes session ids that carry their own state, so that a session holds no memory.
type signer struct{ hashes sync.Pool }

func newSigner(key []byte) *signer {
	return &signer{sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
}

// mint makes an id that only opens for the same owner: a key's id, or a server's unique key.
func (s *signer) mint(node int, agreed handshake, owner string) string {
	id := make([]byte, headSize)
	_, _ = rand.Read(id[signatureSize:nodeAt]) // It never fails.
	binary.BigEndian.PutUint32(id[nodeAt:], uint32(node))
	copy(id[revisionAt:], agreed.Revision)
	id = append(id, shortenCapabilities(agreed.Capabilities)...)
	copy(id, s.sign(id[signatureSize:], owner))
	return base64.RawURLEncoding.EncodeToString(id)
}

func (s *signer) open(sessionID, owner string) (node int, agreed handshake, ours bool) {
	id, err := base64.RawURLEncoding.DecodeString(sessionID)
	if err != nil || len(id) < headSize || !hmac.Equal(id[:signatureSize], s.sign(id[signatureSize:], owner)) {
		return 0, agreed, false
	}
	agreed.Revision = wire.Revision(id[revisionAt:headSize])
	if len(id) > headSize {
		agreed.Capabilities = id[headSize:]
	}
	return int(binary.BigEndian.Uint32(id[nodeAt:])), agreed, true
}

func (s *signer) sign(state []byte, owner string) []byte {
	mac := s.hashes.Get().(hash.Hash)
	defer s.hashes.Put(mac)
	mac.Reset()
	_, _ = io.WriteString(mac, owner+"\x00") // A hash takes anything.
	mac.Write(state)
	return mac.Sum(nil)[:signatureSize]
}

// shortenCapabilities cuts long capabilities down to those that Catflap acts on.
func shortenCapabilities(capabilities jsontext.Value) jsontext.Value {
	if len(capabilities) <= maxCapabilities {
		return capabilities
	}
	var standard struct {
		Roots       jsontext.Value `json:"roots,omitzero"`
		Sampling    jsontext.Value `json:"sampling,omitzero"`
		Elicitation jsontext.Value `json:"elicitation,omitzero"`
		Extensions  struct {
			Apps jsontext.Value `json:"io.modelcontextprotocol/ui,omitzero"`
		} `json:"extensions,omitzero"`
	}
	if json.Unmarshal(capabilities, &standard) == nil {
		if short, err := json.Marshal(standard); err == nil && len(short) <= maxCapabilities {
			return short
		}
	}
	return nil
}

// sessionKey pairs a session id with its key, because a client may send any id it likes.
type sessionKey struct{ keyID, sessionID string }

func (p *peer) sessionKey() sessionKey { return sessionKey{p.key.ID, p.sessionID} }

// endedSessions remembers the latest sessions that DELETE ended, forgetting the older half when full.
type endedSessions struct {
	mu            sync.RWMutex
	recent, older map[model.Hash]bool
}

func (k sessionKey) hash() model.Hash { return model.HashOf(k.keyID + "\x00" + k.sessionID) }

func (e *endedSessions) add(session sessionKey) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.recent == nil || len(e.recent) >= maxEnded {
		e.recent, e.older = map[model.Hash]bool{}, e.recent
	}
	e.recent[session.hash()] = true
}

func (e *endedSessions) has(session sessionKey) bool {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.recent == nil {
		return false
	}
	hashed := session.hash()
	return e.recent[hashed] || e.older[hashed]
}
