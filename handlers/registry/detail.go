package registry

import (
	"slices"
	"sync"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// detailKept is how long the detail of a server takes memory after it was last asked for.
const detailKept = 5 * time.Minute

// details keeps what GetServer has read of each server until that changes, so that a page of a
// long tool list costs no more than a page of a short one.
type details struct {
	mu   sync.Mutex
	byID map[string]*keptDetail
}

type keptDetail struct {
	ServerDetail
	// tick is the catalog's when it was read. That matters only if it is federated, since an upstream changes
	// without its servers' revisions.
	tick      int64
	federated bool
	expiry    *time.Timer
}

// find returns nil unless the server's detail is kept and current.
func (d *details) find(server *model.Server, tick int64) *keptDetail {
	d.mu.Lock()
	defer d.mu.Unlock()
	kept := d.byID[server.ID]
	if kept == nil || kept.Server != *server || (kept.federated && kept.tick != tick) {
		return nil
	}
	kept.expiry.Reset(detailKept)
	return kept
}

func (d *details) keep(detail *ServerDetail, tick int64) {
	id := detail.Server.ID
	isFederated := func(b model.Binding) bool { return b.Upstream != "" }
	federated := slices.ContainsFunc(detail.Draft, isFederated) || slices.ContainsFunc(detail.Live, isFederated)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byID == nil {
		d.byID = map[string]*keptDetail{}
	}
	if d.byID[id] != nil {
		d.byID[id].expiry.Stop()
	}
	d.byID[id] = &keptDetail{*detail, tick, federated, time.AfterFunc(detailKept, func() { d.forget(id) })}
}

func (d *details) forget(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.byID, id)
}

func (s *Service) detailOf(tx *db.Tx, server *model.Server) (ServerDetail, error) {
	tick, err := tx.CatalogTick()
	if err != nil {
		return ServerDetail{}, err
	}
	kept := s.details.find(server, tick)
	if kept != nil {
		return kept.ServerDetail, nil
	}
	detail, err := s.readDetail(tx, server)
	if err == nil {
		s.details.keep(&detail, tick)
	}
	return detail, err
}

func (s *Service) readDetail(tx *db.Tx, server *model.Server) (d ServerDetail, err error) {
	d.Server = *server
	if d.Live, err = s.Catalog.LiveBindings(tx, server); err != nil {
		return d, err
	}
	if d.Draft, err = tx.DraftBeside(server, d.Live); err != nil {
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
