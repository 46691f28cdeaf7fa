package upstream

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/secret"
	"github.com/catflap/catflap/handlers/wire"
)

const defaultTimeout = time.Minute

// Config describes one upstream.
type Config struct {
	Namespace, Name string
	// Keyring is needed only for an Endpoint with a Connection.
	Keyring backend.Keyring
	// HTTP replaces the pool's client, for an Endpoint with TLS settings.
	HTTP *http.Client
	// Endpoint holds its secrets in clear.
	model.Endpoint
	// Unusable, when set, is why no connection can be made.
	Unusable error
	// Listed, which may be nil, receives the lists whenever a connection has fetched them unasked.
	Listed func(Listing)
}

// Upstream is another MCP server, reached over as few connections as is safe.
type Upstream struct {
	pool     *Pool
	config   Config
	timeout  time.Duration
	scrubber secret.Scrubber
	setup    *setup
	output   output

	// The pool's mutex guards the rest.
	connections map[connectionKey]*connection
	// common serves every principal: its handshake has shown that the server keeps no session.
	common *connection
	limits model.ConnectionLimits
	closed bool
	// attempts are kept by connectionKey.grant, so that one person's bad token holds up nobody else.
	attempts map[context.Context]*attempts
	contact  contact
	listedAt time.Time
	// failedRefreshes counts the background attempts since the lists were last fetched.
	failedRefreshes int
}

// Upstream makes a client, which connects at its first use.
func (p *Pool) Upstream(config Config) *Upstream {
	config.HTTP = cmp.Or(config.HTTP, p.options.HTTP)
	u := &Upstream{
		pool: p, config: config, timeout: cmp.Or(time.Duration(config.Timeout), defaultTimeout),
		setup: newSetup(&config.Endpoint), connections: map[connectionKey]*connection{},
		attempts: map[context.Context]*attempts{},
	}
	u.SetLimits(model.ConnectionLimits{})
	u.scrubber = *u.setup.scrubber.Load()
	u.output.scrubber = u.scrubber
	return u
}

func (u *Upstream) isCommand() bool { return len(u.config.Command) > 0 }

// Stop ends the upstream's connections and the calls on them. Its next use connects again.
func (u *Upstream) Stop() { u.pool.end(func(conn *connection) bool { return conn.upstream == u }) }

// Close is Stop, after which the upstream never connects again.
func (u *Upstream) Close() {
	u.pool.mu.Lock()
	u.closed = true
	u.pool.mu.Unlock()
	u.Stop()
}

// State says in a word how an upstream is doing.
type State string

const (
	Idle     State = "idle"
	Starting State = "starting"
	Running  State = "running"
	Failing  State = "failing"
)

// Status is an upstream as this process sees it.
type Status struct {
	State State `json:"state"`
	// Problem says why it is failing, in English. Reason is the same for translation.
	Problem string       `json:"problem,omitzero"`
	Reason  model.Phrase `json:"-"`
	// LastContact is when it last answered or, if it is failing, last failed to. It is zero before the first attempt.
	LastContact model.Time `json:"lastContact,omitzero"`
	Connections int        `json:"connections"`
	// Revisions are the protocol revisions that the connections speak.
	Revisions []wire.Revision `json:"revisions,omitempty"`
}

// Status reports on the upstream without waiting for it.
func (u *Upstream) Status() Status {
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	status := Status{State: Idle}
	for _, conn := range u.connections {
		if !conn.connected {
			status.State = Starting
			continue
		}
		status.Connections++
		if !slices.Contains(status.Revisions, conn.revision) {
			status.Revisions = append(status.Revisions, conn.revision)
		}
	}
	slices.Sort(status.Revisions)
	if status.Connections > 0 {
		status.State = Running
	}
	if !u.contact.at.IsZero() {
		status.LastContact = model.TimeOf(u.contact.at)
	}
	failure := cmp.Or(u.config.Unusable, u.contact.failure)
	if failure != nil {
		status.State = Failing
		status.Reason = u.describe(failure)
		status.Problem = status.Reason.Text
	}
	return status
}

// Output is the latest lines of the command's stderr, and the log messages that had no caller.
func (u *Upstream) Output() []string { return u.output.recent() }
