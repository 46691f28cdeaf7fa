package upstream

import (
	"context"
	"time"

	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// shortBackoff is the longest back-off that a call waits through. With more to go it fails at once.
	shortBackoff = time.Second
	maxBackoff   = 30 * time.Second
)

// attempts is how connecting has gone with one credential, or with none. The pool's mutex guards it.
type attempts struct {
	// refused is the era that the server does not speak, if that is known.
	refused  wire.Era
	failures int
	failure  error
	retryAt  time.Time
}

// attemptsWith keeps a record until the credential, which may be nil, is replaced. So a new token is tried at once.
func (u *Upstream) attemptsWith(credential *backend.Connected) *attempts {
	var grant context.Context
	if credential != nil {
		grant = credential.Life
	}
	known := u.attempts[grant]
	if known != nil {
		return known
	}
	for other := range u.attempts {
		if other != nil && other.Err() != nil {
			delete(u.attempts, other)
		}
	}
	u.attempts[grant] = &attempts{}
	return u.attempts[grant]
}

func (conn *connection) attempts() *attempts { return conn.upstream.attemptsWith(conn.credential()) }

// failedLocked doubles the wait before the next attempt. A URL's stays short, as trying one costs little.
func (u *Upstream) failedLocked(credential *backend.Connected, err error) {
	u.noteContactLocked(credential, err)
	tried := u.attemptsWith(credential)
	tried.failure = err
	if time.Now().Before(tried.retryAt) {
		return
	}
	longest := shortBackoff
	if u.isCommand() {
		longest = maxBackoff
	}
	tried.retryAt = time.Now().Add(min(100*time.Millisecond<<min(tried.failures, 10), longest))
	tried.failures++
}
