package upstream

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	maxEntries = 10000
	// freshFor is how long lists are trusted when the server has announced no change.
	freshFor = 30 * time.Second
)

// Listing is an upstream's lists as one connection saw them.
type Listing struct {
	model.Offer
	// Announced holds the lists that the server said had changed.
	Announced model.Lists
	// Private is set for a connection of one principal, whose resources are not the others' to see.
	Private bool
	// Surveyed is set when the Conditional marks of the tools are known.
	Surveyed bool
	// CheckedAt is when a routine check began. It is zero for lists that someone asked for or that were announced.
	CheckedAt model.Time
}

// Survey fetches everything that the upstream offers, even during a back-off. It stops any
// connection that it had to start. It uses the credential of caller, which is nil for Catflap itself.
func (u *Upstream) Survey(ctx context.Context, caller *op.Caller) (Listing, error) {
	u.pool.mu.Lock()
	for _, tried := range u.attempts {
		tried.retryAt = time.Time{}
	}
	u.pool.mu.Unlock()
	offer, spoken, err := u.fetchOffer(ctx, requirements{caller: caller, era: wire.HandshakeEra})
	if unsent, ok := errors.AsType[*unsentError](err); ok && unsent.stale {
		offer, spoken, err = u.fetchOffer(ctx, requirements{caller: caller, era: wire.HandshakeEra})
	}
	if err != nil && caller == nil && u.config.Connection != "" {
		err = model.Problemf("upstream.awaits_sign_in",
			"%s; it may list its tools once connection %s is connected at /me", err, u.config.Connection)
	}
	if err != nil {
		return Listing{}, model.NewError(model.BackendError, "", u.describe(err))
	}
	listing := Listing{Offer: offer, Surveyed: true}
	u.addRunningTools(ctx, &listing.Offer)
	if spoken == wire.StatelessEra || u.config.Shared {
		return listing, nil
	}
	// Some servers hide the tools that ask the client for something from a client that cannot be asked.
	fuller, _, err := u.fetchOffer(ctx, requirements{
		caller: caller, era: wire.HandshakeEra, session: op.Session{SessionID: op.SessionID{ID: model.NewID()}},
		capabilities: `{"sampling":{},"elicitation":{"form":{},"url":{}}}`,
	})
	listing.Surveyed = err == nil
	plain := map[string]bool{}
	for _, entry := range listing.Tools {
		plain[entry.Key] = true
	}
	for _, entry := range fuller.Tools {
		entry.Conditional = true
		if !plain[entry.Key] {
			listing.Tools = append(listing.Tools, entry)
		}
	}
	return listing, nil
}

// addRunningTools adds the tools that a caller's process has gained since it started, which a new one lacks.
func (u *Upstream) addRunningTools(ctx context.Context, offer *model.Offer) {
	var running *connection
	u.pool.mu.Lock()
	for key, conn := range u.connections {
		if u.isCommand() && conn.connected && key.principal != "" && !key.private() {
			running = conn
		}
	}
	u.pool.mu.Unlock()
	if running == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, bestEffortTimeout)
	defer cancel()
	tools, _ := running.pages(ctx, toolList) // Without them the list is a new caller's.
	for _, tool := range tools {
		if !slices.ContainsFunc(offer.Tools, func(known model.Listed) bool { return known.Key == tool.Key }) {
			offer.Tools = append(offer.Tools, tool)
		}
	}
}

// fetchOffer lists the upstream over one connection, and says which era that speaks.
func (u *Upstream) fetchOffer(ctx context.Context, needs requirements) (model.Offer, wire.Era, error) {
	conn, err := u.acquire(ctx, needs)
	if err != nil {
		return model.Offer{}, 0, err
	}
	offer, err := conn.list(ctx)
	_, unsent := errors.AsType[*unsentError](err)
	u.pool.mu.Lock()
	ending := conn.users == 1 && !conn.served
	if ending || unsent {
		conn.retireLocked()
	}
	u.pool.mu.Unlock()
	conn.release()
	if ending {
		<-conn.closed
	}
	return offer, conn.key.era, err
}

// Freshen fetches the lists in the background if they may be out of date. It starts no command
// that is not running, unless the stored lists are missing or in doubt.
func (u *Upstream) Freshen(inDoubt bool) {
	u.pool.mu.Lock()
	running := len(u.connections) > 0
	failedRefreshes := u.failedRefreshes
	u.pool.mu.Unlock()
	if inDoubt {
		u.freshen(min(time.Second<<min(failedRefreshes/2, 5), freshFor))
	} else if running || !u.isCommand() {
		u.freshen(freshFor)
	}
}

func (u *Upstream) freshen(maxAge time.Duration) {
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	if time.Since(u.listedAt) < maxAge || u.pool.closed {
		return
	}
	u.listedAt = time.Now()
	u.failedRefreshes++
	needs := requirements{era: wire.HandshakeEra}
	if u.connections[connectionKey{era: wire.StatelessEra}] != nil {
		needs.era = wire.StatelessEra
	}
	if u.isCommand() && !u.config.Shared {
		u.freshenCommandLocked()
		return
	}
	u.pool.running.Go(func() {
		if conn, err := u.acquire(context.Background(), needs); err == nil {
			conn.relistSoon(0)
			conn.release()
		}
	})
}

// freshenCommandLocked asks a process that is running anyway, or else starts one for just that long.
func (u *Upstream) freshenCommandLocked() {
	for _, conn := range u.connections {
		if conn.connected {
			conn.relistSoon(0)
			return
		}
	}
	u.pool.running.Go(func() {
		began := model.Now()
		offer, _, err := u.fetchOffer(context.Background(), requirements{era: wire.HandshakeEra})
		if err == nil && u.config.Listed != nil {
			u.config.Listed(Listing{Offer: offer, CheckedAt: began})
		}
	})
}

func (conn *connection) relistSoon(announced model.Lists) {
	conn.announced.Or(uint32(announced))
	select {
	case conn.stale <- struct{}{}:
	default:
	}
}

func (conn *connection) relist() {
	u := conn.upstream
	if u.config.Listed == nil {
		return
	}
	announced := model.Lists(conn.announced.Swap(0))
	var checkedAt model.Time
	if announced == 0 {
		checkedAt = model.Now()
	}
	offer, err := conn.list(conn.ctx)
	switch {
	case errors.Is(err, errSessionLost):
		u.freshen(shortBackoff)
	case err == nil:
		if conn.personal() && !offer.Lacks(model.ListResources) {
			conn.keepResources(offer.Resources, announced&model.ResourceList != 0)
		}
		u.config.Listed(Listing{Offer: offer, Announced: announced, Private: conn.personal(), CheckedAt: checkedAt})
	case conn.ctx.Err() == nil:
		u.output.add("catflap: " + u.describe(err).Text)
	}
}

func (conn *connection) list(ctx context.Context) (model.Offer, error) {
	offer := conn.about
	offer.ListedBy = conn.owner()
	tools, err := conn.entries(ctx, toolList)
	if err != nil {
		return offer, err
	}
	offer.Tools = tools
	if err := conn.addSideLists(ctx, &offer); err != nil {
		return offer, err
	}
	conn.upstream.pool.mu.Lock()
	defer conn.upstream.pool.mu.Unlock()
	// The resources of a URL are refreshed over a session that is no caller's.
	if !conn.personal() || conn.upstream.isCommand() {
		conn.upstream.listedAt = time.Now()
		conn.upstream.failedRefreshes = 0
	}
	return offer, nil
}

func (conn *connection) pages(ctx context.Context, list listRequest) ([]model.Listed, error) {
	method := string(list.method)
	var entries []model.Listed
	seen := map[string]bool{}
	size := 0
	var cursors []string
	for params := jsontext.Value("{}"); ; {
		page, err := conn.request(ctx, method, params)
		if list == toolList { // The other lists may fail without harm to calls.
			conn.noteContact(err)
		}
		if err != nil {
			return nil, err
		}
		var items []jsontext.Value
		listed := storable(conn.scrubber.ReplaceBytes(wire.Member(page, list.member)))
		if listed != nil && json.Unmarshal(listed, &items) != nil {
			return nil, model.Problemf("upstream.list_malformed",
				"answered %s with something other than a list", method)
		}
		for _, item := range items {
			name := wire.Text(wire.Member(item, list.key))
			if name != "" && !seen[name] {
				entries = append(entries, model.Listed{Key: name, Listing: item})
				seen[name] = true
			}
		}
		size += len(page)
		if len(entries) > maxEntries || size > wire.MaxRequest || len(cursors) > maxEntries {
			return nil, model.Problemf("upstream.list_too_large",
				"answered %s with more than the limit of %d entries or %d MiB", method, maxEntries, wire.MaxRequest>>20)
		}
		cursor := wire.Text(wire.Member(page, "nextCursor"))
		if cursor == "" || slices.Contains(cursors, cursor) {
			return entries, nil
		}
		params = wire.WithMember(nil, "cursor", wire.Quote(cursor))
		cursors = append(cursors, cursor)
	}
}

// storable copies a value in the spelling that it will have after a trip through the database.
func storable(value jsontext.Value) jsontext.Value {
	value = value.Clone()
	if value.Format(jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	return value
}
