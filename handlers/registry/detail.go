package registry

import (
	"slices"
	"sync"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// detailsKept is how long the details of servers take memory after the last one was asked for.
const detailsKept = 5 * time.Minute

// details keeps what GetServer has read until any server or upstream changes, so that a page of a
// long tool list costs no more than a page of a short one.
type details struct {
	mu     sync.Mutex
	tick   int64
	byID   map[string]ServerDetail
	expiry *time.Timer
}

// at returns the details kept for a tick of the catalog, dropping those of any other. The caller holds the lock.
func (d *details) at(tick int64) map[string]ServerDetail {
	if d.byID == nil || d.tick != tick {
		d.tick = tick
		d.byID = map[string]ServerDetail{}
	}
	if d.expiry == nil {
		d.expiry = time.AfterFunc(detailsKept, d.forget)
	}
	d.expiry.Reset(detailsKept)
	return d.byID
}

func (d *details) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byID = nil
}

func (s *Service) detailOf(tx *db.Tx, server *model.Server) (ServerDetail, error) {
	tick, err := tx.CatalogTick()
	if err != nil {
		return ServerDetail{}, err
	}
	s.details.mu.Lock()
	kept := s.details.at(tick)
	detail, found := kept[server.ID]
	s.details.mu.Unlock()
	if found {
		return detail, nil
	}
	if detail, err = s.readDetail(tx, server); err != nil {
		return detail, err
	}
	s.details.mu.Lock()
	defer s.details.mu.Unlock()
	kept[server.ID] = detail
	return detail, nil
}

func (s *Service) readDetail(tx *db.Tx, server *model.Server) (d ServerDetail, err error) {
	d.Server = *server
	if d.Draft, d.Live, err = DraftAndLive(tx, server); err != nil {
		return d, err
	}
	d.Overrides = model.OverridesOf(d.Draft)
	d.LiveOverrides = model.OverridesOf(d.Live)
	d.Unpublished = !SameBindings(d.Draft, d.Live)
	d.warn(s.Catalog.Warnings(server, d.Live)...)
	if d.Unpublished {
		for _, warning := range s.Catalog.Warnings(server, d.Draft) {
			if !slices.Contains(d.Warnings, warning.Text) {
				d.warn(warning)
			}
		}
		d.Changes = Compare(d.Live, d.Draft)
		d.changeByName = map[string]*EntryChange{}
		for i, change := range d.Changes {
			d.changeByName[change.Name] = &d.Changes[i]
		}
	}
	if d.Releases, err = tx.Releases(server.ID); err != nil {
		return d, err
	}
	switches, err := tx.Switches(server.ID)
	s.describeSwitches(&d, switches)
	return d, err
}
