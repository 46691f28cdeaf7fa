package registry

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// refreshBoundLists fetches and stores the lists of the upstreams that bindings name.
// A missing upstream is passed over here, and reported when the bindings are saved.
func (s *Service) refreshBoundLists(ctx context.Context, r *op.Request, bindings []model.Binding) error {
	var sources []*model.Upstream
	err := r.Read(ctx, func(tx *db.Tx) error {
		for _, name := range UpstreamNames(bindings) {
			u, err := tx.Upstream(r.Namespace(), name)
			if err == nil {
				sources = append(sources, &u)
			} else if model.CodeOf(err) != model.NotFound {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.Catalog.RefreshLists(ctx, sources...)
}

func (s *Service) refreshDraftLists(ctx context.Context, r *op.Request, uniqueKey string) error {
	var draft []model.Binding
	err := readServer(ctx, r, uniqueKey, func(tx *db.Tx, server *model.Server) (err error) {
		draft, err = tx.Bindings(server.ID, model.Draft)
		return err
	})
	if err != nil {
		return err
	}
	return s.refreshBoundLists(ctx, r, draft)
}

// UpstreamNames lists the upstreams that bindings name, each once.
func UpstreamNames(bindings []model.Binding) (names []string) {
	for _, b := range bindings {
		if b.Upstream != "" && !slices.Contains(names, b.Upstream) {
			names = append(names, b.Upstream)
		}
	}
	return names
}
