package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// startTimeout leaves a package runner the time to download its server.
	startTimeout = 2 * time.Minute
	// probeTimeout is for server/discover, which some older servers never answer.
	probeTimeout = 10 * time.Second
	// openWait is how long a stream of notifications may take to open before calls go ahead without it.
	openWait = 2 * time.Second
)

func (conn *connection) connect() (err error) {
	u := conn.upstream
	wait := startTimeout
	if !u.isCommand() {
		wait = u.timeout
	}
	u.pool.mu.Lock()
	if conn.key.era == wire.StatelessEra && conn.attempts().refused != wire.HandshakeEra {
		wait = min(probeTimeout, u.timeout/2)
	}
	u.pool.mu.Unlock()
	tooSlow := model.Problemf("upstream.connect_timed_out", "did not answer within %s of connecting", wait)
	ctx, cancel := context.WithTimeoutCause(conn.ctx, wait, tooSlow)
	defer cancel()

	switch {
	case u.isCommand():
		err = conn.spawn()
	case u.config.Transport == model.OldSSE:
		err = conn.dialSSE(ctx)
	default:
		conn.transport = &streamable{connection: conn}
	}
	if err != nil {
		return err
	}
	if conn.key.era == wire.StatelessEra {
		if err := conn.discover(ctx); err != nil {
			return &eraError{err, wire.StatelessEra}
		}
		return nil
	}

	err = conn.initialize(ctx)
	status, failed := errors.AsType[*statusError](err)
	notUnderstood := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}
	unknown := failed && slices.Contains(notUnderstood, status.code)
	if _, answered := errors.AsType[*wire.Error](err); answered {
		unknown = true
		err = model.Problemf("upstream.handshake_refused", "refused the handshake: %s", excerpt(err))
	}
	if !unknown {
		return err
	}
	if u.config.Transport == "" && !u.isCommand() {
		probe, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		if conn.dialSSE(probe) == nil {
			return conn.initialize(ctx)
		}
	}
	return &eraError{err, wire.HandshakeEra}
}

func (conn *connection) initialize(ctx context.Context) error {
	params := wire.AppendMember([]byte("{"), "protocolVersion", wire.Quote(string(wire.Rev20251125)))
	params = wire.AppendMember(params, "capabilities", withApps(conn.key.capabilities))
	params = wire.AppendMember(params, "clientInfo", conn.upstream.pool.identity)
	result, err := conn.doOnce(newCall(ctx, &Request{Method: "initialize", ownParams: append(params, '}')}, 0))
	if err != nil {
		return err
	}
	revision := wire.Revision(wire.Text(wire.Member(result.Result, "protocolVersion")))
	if revision == "" || revision.Stateless() || wire.EncodeHeader(string(revision)) != string(revision) {
		return model.Problemf("upstream.handshake_revision",
			"answered the handshake with the revision %s", fmt.Sprintf("%.40q", revision))
	}
	conn.revision = revision
	conn.about = conn.aboutOf(result.Result, wire.Member(result.Result, "serverInfo"))
	if err := conn.notify(ctx, "notifications/initialized", nil); err != nil {
		return err
	}
	if overHTTP, ok := conn.transport.(*streamable); ok && (overHTTP.session != "" || conn.announces()) {
		conn.keepOpen(conn.ctx, overHTTP.readNotifications)
	}
	return nil
}

// withApps adds MCP Apps to capabilities, which may be empty. A connection and the stored lists serve clients
// with and without it, and a tool that has a page must answer in text as well.
func withApps(capabilities string) jsontext.Value {
	return wire.WithMember(jsontext.Value(cmp.Or(capabilities, "{}")), "extensions", jsontext.Value(wire.AppsOnly))
}

func (conn *connection) discover(ctx context.Context) error {
	conn.revision = wire.Rev20260728
	result, err := conn.doOnce(newCall(ctx, &Request{Method: "server/discover"}, 0))
	if isChallenge(err) {
		return err
	}
	if err != nil {
		return model.Problemf("upstream.discover_failed", "failed server/discover: %s", excerpt(err))
	}
	var revisions []wire.Revision
	err = json.Unmarshal(wire.Member(result.Result, "supportedVersions"), &revisions)
	if err != nil || !slices.Contains(revisions, conn.revision) {
		return model.Problemf("upstream.revision_unsupported", "does not speak revision %s", conn.revision)
	}
	conn.about = conn.aboutOf(result.Result, wire.Member(result.Result, "_meta", wire.MetaServer))
	if conn.announces() {
		const everyList = `{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true}`
		conn.keepOpen(conn.ctx, conn.listen(everyList))
	}
	return nil
}

func (conn *connection) aboutOf(result, serverInfo jsontext.Value) model.Offer {
	instructions := conn.scrubber.ReplaceBytes(wire.Member(result, "instructions"))
	capabilities := conn.scrubber.ReplaceBytes(wire.Member(result, "capabilities"))
	return model.Offer{
		OpenedAt: model.TimeOf(conn.openedAt), GreetedAt: model.Now(),
		ServerInfo: storable(conn.scrubber.ReplaceBytes(serverInfo)), Capabilities: storable(capabilities),
		Instructions: wire.Text(storable(instructions)),
	}
}

func (conn *connection) offers(capability ...string) bool {
	kind := wire.Member(conn.about.Capabilities, capability...).Kind()
	return kind == '{' || kind == 't'
}

func (conn *connection) announces() bool {
	return conn.offers("tools", "listChanged") || conn.offers("prompts", "listChanged") ||
		conn.offers("resources", "listChanged")
}

// notificationStream carries notifications until it drops. It calls opened once the server has accepted it.
type notificationStream func(ctx context.Context, opened func()) error

// keepOpen holds a stream open until ctx ends, if the server accepts it at all. It returns when
// the stream is open, so that no notification caused by the next call is missed.
func (conn *connection) keepOpen(ctx context.Context, stream notificationStream) {
	first, settled := context.WithTimeout(ctx, openWait)
	go func() {
		defer settled()
		var openings atomic.Int32
		opened := func() {
			settled()
			if openings.Add(1) > 1 {
				conn.relistSoon(0) // A notification may have been missed meanwhile.
			}
		}
		for wait := shortBackoff / 4; ; wait = min(2*wait, maxBackoff) {
			began := time.Now()
			err := stream(ctx, opened)
			if openings.Load() == 0 {
				return
			}
			if conn.streamLost(ctx, err) {
				conn.retire()
				conn.upstream.freshen(0)
				return
			}
			if time.Since(began) > crashWindow {
				wait = shortBackoff / 4
			}
			if !pause(ctx, wait) {
				return
			}
		}
	}()
	<-first.Done()
}

// listen returns the stream of a subscriptions/listen request.
func (conn *connection) listen(filter string) notificationStream {
	return func(ctx context.Context, opened func()) error {
		params := jsontext.Value(`{"notifications":` + filter + `}`)
		c := newCall(ctx, &Request{Method: "subscriptions/listen", ownParams: params}, 0)
		c.acknowledged = opened
		_, err := conn.doOnce(c)
		return err
	}
}
