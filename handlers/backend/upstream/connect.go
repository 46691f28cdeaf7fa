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
	// openWait is how long a stream of notices may take to open before calls go ahead without it.
	openWait = 2 * time.Second
)

// eraRefusal says that the server may speak the other era.
type eraRefusal struct {
	error
	era era
}

func (l *link) connect() (err error) {
	u := l.upstream
	wait := startTimeout
	if !u.isCommand() {
		wait = u.timeout
	}
	u.pool.mu.Lock()
	if l.lane.era == statelessEra && u.refused != handshakeEra {
		wait = min(probeTimeout, u.timeout/2)
	}
	u.pool.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(l.ctx, wait, fmt.Errorf("did not answer within %s of connecting", wait))
	defer cancel()

	switch {
	case u.isCommand():
		err = l.spawn()
	case u.config.Transport == model.OldSSE:
		err = l.dialSSE(ctx)
	default:
		l.transport = &streamable{link: l}
	}
	if err != nil {
		return err
	}
	if l.lane.era == statelessEra {
		if err := l.discover(ctx); err != nil {
			return &eraRefusal{err, statelessEra}
		}
		return nil
	}

	err = l.initialize(ctx)
	status, failed := errors.AsType[*statusError](err)
	unknown := failed && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, status.code)
	if _, answered := errors.AsType[*wire.Error](err); answered {
		unknown, err = true, fmt.Errorf("refused the handshake: %.300s", err.Error())
	}
	if !unknown {
		return err
	}
	if u.config.Transport == "" && !u.isCommand() {
		probe, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		if l.dialSSE(probe) == nil {
			return l.initialize(ctx)
		}
	}
	return &eraRefusal{err, handshakeEra}
}

func (l *link) initialize(ctx context.Context) error {
	params := wire.AppendMember([]byte("{"), "protocolVersion", wire.Quote(string(wire.Rev20251125)))
	params = wire.AppendMember(params, "capabilities", jsontext.Value(cmp.Or(l.lane.capabilities, "{}")))
	params = wire.AppendMember(params, "clientInfo", l.upstream.pool.identity)
	result, err := l.exchange(newCall(ctx, &Request{Method: "initialize", own: append(params, '}')}, 0))
	if err != nil {
		return err
	}
	revision := wire.Revision(wire.Text(wire.Member(result.Result, "protocolVersion")))
	if revision == "" || revision.Stateless() || wire.EncodeHeader(string(revision)) != string(revision) {
		return fmt.Errorf("answered the handshake with the revision %.40q", revision)
	}
	l.revision, l.about = revision, aboutOf(result.Result, wire.Member(result.Result, "serverInfo"))
	if err := l.notify(ctx, "notifications/initialized", nil); err != nil {
		return err
	}
	if overHTTP, ok := l.transport.(*streamable); ok && (overHTTP.session != "" || l.announces()) {
		l.keepOpen(l.ctx, overHTTP.hear)
	}
	return nil
}

func (l *link) discover(ctx context.Context) error {
	l.revision = wire.Rev20260728
	result, err := l.exchange(newCall(ctx, &Request{Method: "server/discover"}, 0))
	if err != nil {
		return fmt.Errorf("failed server/discover: %.300s", err.Error())
	}
	var revisions []wire.Revision
	if json.Unmarshal(wire.Member(result.Result, "supportedVersions"), &revisions) != nil || !slices.Contains(revisions, l.revision) {
		return fmt.Errorf("does not speak revision %s", l.revision)
	}
	l.about = aboutOf(result.Result, wire.Member(result.Result, "_meta", wire.MetaServer))
	if l.announces() {
		l.keepOpen(l.ctx, l.listen(`{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true}`))
	}
	return nil
}

func aboutOf(result, serverInfo jsontext.Value) model.Offer {
	return model.Offer{
		ServerInfo: storable(serverInfo), Capabilities: storable(wire.Member(result, "capabilities")),
		Instructions: wire.Text(storable(wire.Member(result, "instructions"))),
	}
}

func (l *link) offers(capability ...string) bool {
	kind := wire.Member(l.about.Capabilities, capability...).Kind()
	return kind == '{' || kind == 't'
}

func (l *link) announces() bool {
	return l.offers("tools", "listChanged") || l.offers("prompts", "listChanged") || l.offers("resources", "listChanged")
}

// noticeStream carries notices until it drops. It calls opened once the server has accepted it.
type noticeStream func(ctx context.Context, opened func()) error

// keepOpen holds a stream open until ctx ends, if the server accepts it at all. It returns when
// the stream is open, so that no notice caused by the next call is missed.
func (l *link) keepOpen(ctx context.Context, stream noticeStream) {
	first, settled := context.WithTimeout(ctx, openWait)
	go func() {
		defer settled()
		var openings atomic.Int32
		opened := func() {
			if settled(); openings.Add(1) > 1 {
				l.relistSoon(0) // A notice may have been missed meanwhile.
			}
		}
		for wait := patientWait / 4; ; wait = min(2*wait, longestWait) {
			began := time.Now()
			err := stream(ctx, opened)
			if openings.Load() == 0 {
				return
			}
			if errors.Is(err, errForgotten) {
				l.retire()
				l.upstream.freshen(0)
				return
			}
			if time.Since(began) > crashWindow {
				wait = patientWait / 4
			}
			if !pause(ctx, wait) {
				return
			}
		}
	}()
	<-first.Done()
}

// listen is subscriptions/listen.
func (l *link) listen(filter string) noticeStream {
	return func(ctx context.Context, opened func()) error {
		c := newCall(ctx, &Request{Method: "subscriptions/listen", own: jsontext.Value(`{"notifications":` + filter + `}`)}, 0)
		c.acknowledged = opened
		_, err := l.exchange(c)
		return err
	}
}
