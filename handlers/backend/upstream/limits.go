package upstream

import (
	"cmp"
	"time"

	"github.com/catflap/catflap/db/model"
)

const (
	// DefaultMaxCommands bounds the commands that run at once, over all upstreams.
	DefaultMaxCommands = 1024
	// commandShare is the part of those that one principal may have.
	commandShare = 8
	// The defaults let each of 100 people have several clients open.
	defaultProcesses          = 512
	defaultProcessesPerCaller = 16
	defaultSessions           = 4096
	defaultSessionsPerCaller  = 256
	defaultIdle               = 30 * time.Minute

	// roomWait is how long a call waits for a connection to end when a limit is reached.
	roomWait = 2 * time.Second
	// abandonedAfter is when a session that has no stream open gives way to a newer one of its own principal.
	abandonedAfter = time.Minute
)

// limitError is a refusal to open one more connection.
type limitError struct{ error }

func (e *limitError) Translatable() model.Phrase { return model.PhraseOf(e.error) }

// CheckLimits refuses limits that could not hold.
func CheckLimits(d *model.UpstreamDefinition) error {
	switch {
	case d.Shared && (d.MaxConnections != 0 || d.MaxPerCaller != 0):
		return model.Invalid("shared", "upstream.limit_on_shared",
			"means one connection, so it takes no maxConnections or maxConnectionsPerCaller")
	case d.MaxConnections != 0 && d.MaxPerCaller >= max(d.MaxConnections, 2):
		return model.Invalid("maxConnectionsPerCaller", "upstream.caller_takes_all",
			"should be less than maxConnections, so that one caller cannot take them all")
	}
	return nil
}

// SetLimits changes the limits without ending a connection.
func (u *Upstream) SetLimits(limits model.ConnectionLimits) {
	total := defaultSessions
	perCaller := defaultSessionsPerCaller
	if u.isCommand() {
		total = defaultProcesses
		perCaller = defaultProcessesPerCaller
	}
	limits.MaxConnections = cmp.Or(limits.MaxConnections, max(total, 2*limits.MaxPerCaller))
	limits.MaxPerCaller = cmp.Or(limits.MaxPerCaller, min(perCaller, max(limits.MaxConnections/2, 1)))
	limits.IdleTimeout = cmp.Or(limits.IdleTimeout, model.Duration(defaultIdle))
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	u.limits = limits
}

// makeRoom reports whether a principal may open one more connection. It never ends another's for that.
// Catflap's own connections are few and brief, and need no room.
func (u *Upstream) makeRoom(principal model.Principal) error {
	if principal == "" {
		return nil
	}
	err := u.checkLimits(principal)
	if err != nil && u.endAbandoned(principal) {
		return u.checkLimits(principal)
	}
	return err
}

func (u *Upstream) checkLimits(principal model.Principal) error {
	var all, own, commands, ownCommands int
	for conn := range u.pool.connections {
		if conn.key.principal == "" || !conn.isOpen() || conn == conn.upstream.common {
			continue
		}
		mine := 0
		if conn.key.principal == principal {
			mine = 1
		}
		if conn.upstream == u {
			all++
			own += mine
		}
		if conn.upstream.isCommand() {
			commands++
			ownCommands += mine
		}
	}
	maxCommands := u.pool.options.MaxCommands
	switch {
	case own >= u.limits.MaxPerCaller:
		return model.Problemf("upstream.caller_at_limit",
			"is at its limit of connections for one caller (maxConnectionsPerCaller is %d); close another session",
			u.limits.MaxPerCaller)
	case all >= u.limits.MaxConnections:
		return model.Problemf("upstream.at_limit",
			"is at its limit of connections (maxConnections is %d); try again later", u.limits.MaxConnections)
	case u.isCommand() && commands >= maxCommands:
		return model.Problemf("upstream.too_many_commands",
			"cannot start, because the limit of running commands is reached (--max-commands is %d)", maxCommands)
	case u.isCommand() && ownCommands >= max(maxCommands/commandShare, defaultProcessesPerCaller):
		return model.Problemf("upstream.caller_too_many_commands",
			"cannot start, because this caller has its share of the running commands (%d); close another session",
			ownCommands)
	}
	return nil
}

// endAbandoned ends the principal's longest unused session, if its client seems to have left. Many
// clients exit without ending their session, and would otherwise lock their own user out.
func (u *Upstream) endAbandoned(principal model.Principal) bool {
	var oldest *connection
	for key, conn := range u.connections {
		unused := conn.users == 0 && time.Since(conn.usedAt) > abandonedAfter
		if key.principal != principal || !key.private() || !unused || conn.clientConnected() {
			continue
		}
		if oldest == nil || conn.usedAt.Before(oldest.usedAt) {
			oldest = conn
		}
	}
	if oldest == nil {
		return false
	}
	oldest.endFor(model.Phrasef("upstream.ended_abandoned",
		"an unused connection to upstream %s was ended for a newer one of the same caller; what it held is gone",
		u.config.Name))
	return true
}

// vacancyLocked returns a channel that closes when there may be room again.
func (p *Pool) vacancyLocked() <-chan struct{} {
	if p.vacancy == nil {
		p.vacancy = make(chan struct{})
	}
	return p.vacancy
}

func (p *Pool) vacatedLocked() {
	if p.vacancy != nil {
		close(p.vacancy)
		p.vacancy = nil
	}
}
