package upstream

import (
	"context"
	"errors"
	"fmt"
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

// Listing is an upstream's lists as one link saw them.
type Listing struct {
	model.Offer
	// Announced holds the lists that the server said had changed.
	Announced model.Lists
	// Private is set for a link of one client, whose resources are not the others' to see.
	Private bool
	// Surveyed is set when the Conditional marks of the tools are known.
	Surveyed bool
}

// Survey fetches everything that the upstream offers, whatever its back-off says. What it had to
// start, it stops.
func (u *Upstream) Survey(ctx context.Context) (Listing, error) {
	u.pool.mu.Lock()
	u.retryAt = time.Time{}
	u.pool.mu.Unlock()
	offer, spoken, err := u.visit(ctx, need{era: handshakeEra})
	if unsent, ok := errors.AsType[*unsentError](err); ok && unsent.stale {
		offer, spoken, err = u.visit(ctx, need{era: handshakeEra})
	}
	if err != nil {
		return Listing{}, model.Errorf(model.BackendError, "upstream.quoted", "%s", u.describe(err))
	}
	listing := Listing{Offer: offer, Surveyed: true}
	if spoken == statelessEra || u.config.Shared {
		return listing, nil
	}
	// Some servers hide the tools that ask the client for something from a client that cannot be asked.
	fuller, _, err := u.visit(ctx, need{
		era: handshakeEra, session: op.Session{SessionID: op.SessionID{ID: model.NewID()}},
		capabilities: `{"sampling":{},"elicitation":{"form":{},"url":{}}}`,
	})
	listing.Surveyed = err == nil
	plain := map[string]bool{}
	for _, entry := range offer.Tools {
		plain[entry.Key] = true
	}
	for _, entry := range fuller.Tools {
		if entry.Conditional = true; !plain[entry.Key] {
			listing.Tools = append(listing.Tools, entry)
		}
	}
	return listing, nil
}

func (u *Upstream) visit(ctx context.Context, n need) (model.Offer, era, error) {
	l, err := u.acquire(ctx, n)
	if err != nil {
		return model.Offer{}, 0, err
	}
	offer, err := l.list(ctx)
	_, unsent := errors.AsType[*unsentError](err)
	u.pool.mu.Lock()
	ending := l.users == 1 && !l.served
	if ending || unsent {
		l.retireLocked()
	}
	u.pool.mu.Unlock()
	if l.release(); ending {
		<-l.gone
	}
	return offer, l.lane.era, err
}

// Freshen fetches the lists in the background if they may be out of date. It starts no command
// that is not running, unless the stored lists are missing or in doubt.
func (u *Upstream) Freshen(inDoubt bool) {
	u.pool.mu.Lock()
	running, fruitless := len(u.links) > 0, u.fruitless
	u.pool.mu.Unlock()
	if inDoubt {
		u.freshen(min(time.Second<<min(fruitless/2, 5), freshFor))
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
	u.fruitless++
	n := need{era: handshakeEra}
	if u.links[lane{era: statelessEra}] != nil {
		n.era = statelessEra
	}
	u.pool.running.Go(func() {
		if l, err := u.acquire(context.Background(), n); err == nil {
			l.relistSoon(0)
			l.release()
		}
	})
}

func (l *link) relistSoon(announced model.Lists) {
	l.announced.Or(uint32(announced))
	select {
	case l.stale <- struct{}{}:
	default:
	}
}

func (l *link) relist() {
	u := l.upstream
	if u.config.Listed == nil {
		return
	}
	announced := model.Lists(l.announced.Swap(0))
	offer, err := l.list(l.ctx)
	if _, unsent := errors.AsType[*unsentError](err); unsent {
		l.retire()
		if errors.Is(err, errForgotten) {
			u.freshen(patientWait)
		}
	} else if err == nil {
		u.config.Listed(Listing{Offer: offer, Announced: announced, Private: l.lane.private()})
	} else if l.ctx.Err() == nil {
		u.output.add("catflap: " + u.describe(err))
	}
}

func (l *link) list(ctx context.Context) (model.Offer, error) {
	offer := l.about
	for _, list := range []struct {
		capability, method, member, key string
		into                            *[]model.Listed
	}{
		{"tools", "tools/list", "tools", "name", &offer.Tools},
		{"prompts", "prompts/list", "prompts", "name", &offer.Prompts},
		{"resources", "resources/list", "resources", "uri", &offer.Resources},
		{"resources", "resources/templates/list", "resourceTemplates", "uriTemplate", &offer.Templates},
	} {
		// Small servers often have tools and forget to declare them.
		declared := l.offers(list.capability)
		if !declared && list.capability != "tools" {
			continue
		}
		entries, err := l.pages(ctx, list.method, list.member, list.key)
		if refusal, theirs := errors.AsType[*wire.Error](err); theirs && declared && refusal.Code != wire.MethodNotFound {
			return offer, fmt.Errorf("refused %s: %.300s", list.method, refusal.Message)
		} else if err != nil && !theirs {
			return offer, err
		}
		*list.into = entries
	}
	l.upstream.pool.mu.Lock()
	defer l.upstream.pool.mu.Unlock()
	if !l.lane.private() {
		l.upstream.listedAt, l.upstream.fruitless = time.Now(), 0
	}
	return offer, nil
}

func (l *link) pages(ctx context.Context, method, member, key string) (entries []model.Listed, err error) {
	seen, size := map[string]bool{}, 0
	var cursors []string
	for params := jsontext.Value("{}"); ; {
		page, err := l.ask(ctx, method, params)
		if err != nil {
			return nil, err
		}
		var items []jsontext.Value
		if listed := storable(wire.Member(page, member)); listed != nil && json.Unmarshal(listed, &items) != nil {
			return nil, fmt.Errorf("answered %s with something other than a list", method)
		}
		for _, item := range items {
			if name := wire.Text(wire.Member(item, key)); name != "" && !seen[name] {
				entries, seen[name] = append(entries, model.Listed{Key: name, Listing: item}), true
			}
		}
		if size += len(page); len(entries) > maxEntries || size > wire.MaxRequest || len(cursors) > maxEntries {
			return nil, fmt.Errorf("answered %s with more than the limit of %d entries or %d MiB", method, maxEntries, wire.MaxRequest>>20)
		}
		cursor := wire.Text(wire.Member(page, "nextCursor"))
		if cursor == "" || slices.Contains(cursors, cursor) {
			return entries, nil
		}
		params, cursors = wire.WithMember(nil, "cursor", wire.Quote(cursor)), append(cursors, cursor)
	}
}

// storable copies a value in the spelling that it will have after a trip through the database.
func storable(value jsontext.Value) jsontext.Value {
	if value = value.Clone(); value.Format(jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	return value
}
