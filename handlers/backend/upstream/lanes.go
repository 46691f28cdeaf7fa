package upstream

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// patientWait is how much of a back-off a call sits out. With more to go it fails at once.
	patientWait = time.Second
	longestWait = 30 * time.Second
)

type era int

const (
	handshakeEra era = iota + 1
	statelessEra
)

func (e era) other() era { return handshakeEra + statelessEra - e }

// lane says which callers may share a link. A request for sampling or elicitation and a log
// message do not name their call, so a client that takes them gets a private link.
type lane struct {
	era era
	// owner is zero for the link that all share.
	owner op.SessionID
	// capabilities are declared in the handshake.
	capabilities string
	// seat tells apart the links of an owner without a session, each of which takes one call at a time.
	seat int
}

func (n lane) private() bool { return n.owner != op.SessionID{} }

// need is what a caller asks of its link.
type need struct {
	era          era
	session      op.Session
	capabilities string
}

func needOf(client op.Client) need {
	if client == nil {
		return need{era: handshakeEra}
	}
	if client.Revision().Stateless() {
		return need{era: statelessEra, session: client.Session()}
	}
	// Roots stay behind: a file server would put the client's in place of its configured folders.
	declared := []byte("{")
	for name, value := range wire.Members(client.Capabilities()) {
		if name == "sampling" || name == "elicitation" {
			declared = wire.AppendMember(declared, name, value)
		}
	}
	n := need{era: handshakeEra, session: client.Session()}
	if len(declared) > 1 && n.session.ID != "" {
		n.capabilities = string(declared) + "}"
	}
	return n
}

func (u *Upstream) laneFor(n need) lane {
	chosen := lane{era: n.era}
	if u.config.Shared || u.config.Transport == model.OldSSE {
		chosen.era = handshakeEra
	}
	if chosen.era == u.refused {
		chosen.era = chosen.era.other()
	}
	if u.config.Shared || (chosen.era == statelessEra && !u.isCommand()) {
		return chosen
	}
	if chosen.era == handshakeEra {
		chosen.capabilities = n.capabilities
	}
	if chosen.capabilities != "" || n.session.LogLevel != "" {
		chosen.owner = n.session.SessionID
		for chosen.owner.ID == "" && u.links[chosen] != nil && u.links[chosen].users > 0 {
			chosen.seat++
		}
	}
	return chosen
}

// acquire returns a connected link of the caller's own era, or else of the other. The caller releases it.
func (u *Upstream) acquire(ctx context.Context, n need) (*link, error) {
	l, err := u.join(ctx, n)
	refusal, refused := errors.AsType[*eraRefusal](err)
	if !refused {
		return l, err
	}
	l, err = u.join(ctx, n)
	if second, refused := errors.AsType[*eraRefusal](err); refused {
		if second.era == handshakeEra { // Most servers speak that one, so its error says more.
			refusal = second
		}
		u.pool.mu.Lock()
		defer u.pool.mu.Unlock()
		u.refused = 0
		u.failedLocked(refusal)
		return nil, refusal
	}
	return l, err
}

func (u *Upstream) join(ctx context.Context, n need) (*link, error) {
	l, err := u.take(n)
	if err != nil {
		return nil, err
	}
	select {
	case <-l.ready:
		if err = l.unready; err == nil {
			return l, nil
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	l.release()
	return nil, err
}

// take counts the caller as a user of its lane's link, which it starts if there is none.
func (u *Upstream) take(n need) (*link, error) {
	p := u.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	chosen := u.laneFor(n)
	if l := u.links[chosen]; l != nil {
		l.users++
		return l, nil
	}
	switch wait := time.Until(u.retryAt); {
	case u.config.Unusable != nil:
		return nil, u.config.Unusable
	case u.closed || p.closed:
		return nil, errStopped
	case wait > patientWait:
		return nil, fmt.Errorf("%s; the next attempt is in %.0f s", u.failure.Error(), math.Ceil(wait.Seconds()))
	}

	evicted, ok := u.makeRoom(chosen)
	if !ok && chosen.private() { // Most calls ask nothing of their client, and work on the shared link.
		if chosen = (lane{era: chosen.era}); u.links[chosen] != nil {
			u.links[chosen].users++
			return u.links[chosen], nil
		}
		evicted, ok = u.makeRoom(chosen)
	}
	if !ok {
		return nil, errCrowded
	}
	l, notBefore := newLink(u, chosen, n.session), u.retryAt
	u.links[chosen], p.links[l] = l, true
	p.running.Go(func() { l.run(evicted, notBefore) })
	return l, nil
}

func (u *Upstream) makeRoom(next lane) (evicted *link, ok bool) {
	if next.private() {
		limit := maxPrivateSessions
		if u.isCommand() {
			limit = maxPrivateChildren
		}
		evicted, ok = u.pool.makeRoom(limit, func(l *link) bool { return l.upstream == u && l.lane.private() })
		if evicted != nil || !ok {
			return evicted, ok
		}
	}
	if !u.isCommand() {
		return nil, true
	}
	return u.pool.makeRoom(maxChildren, func(l *link) bool { return l.upstream.isCommand() })
}

func (l *link) release() {
	l.upstream.pool.mu.Lock()
	defer l.upstream.pool.mu.Unlock()
	if l.users--; l.users == 0 && l.upstream.links[l.lane] != l {
		l.cancel(errStopped)
	}
}

// releaseAfter is release for a client's use, which puts off the idle stop. An answer ends the back-off.
func (l *link) releaseAfter(answered bool) {
	u := l.upstream
	u.pool.mu.Lock()
	if l.usedAt, l.served = time.Now(), true; answered {
		l.answered, u.failures = true, 0
	}
	u.pool.mu.Unlock()
	l.release()
}

// retire gives the link no new callers, and ends it when the last has left.
func (l *link) retire() {
	l.upstream.pool.mu.Lock()
	defer l.upstream.pool.mu.Unlock()
	l.retireLocked()
}

func (l *link) retireLocked() {
	if l.upstream.links[l.lane] == l {
		delete(l.upstream.links, l.lane)
		close(l.retired)
	}
	if l.users == 0 {
		l.cancel(errStopped)
	}
}
