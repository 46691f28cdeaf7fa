package registry

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

// FailingUpstream is an upstream that a server depends on, and whose last contact failed.
type FailingUpstream struct {
	Name string `json:"name"`
	upstream.Status
}

// failingUpstreams lists those that the bindings name, each once.
func (s *Service) failingUpstreams(lists ...[]model.Binding) (failing []FailingUpstream) {
	for _, bindings := range lists {
		for i := range bindings {
			source := bindings[i].Source
			same := func(known FailingUpstream) bool { return known.Name == bindings[i].Upstream }
			if source == nil || slices.ContainsFunc(failing, same) {
				continue
			}
			status := s.Catalog.UpstreamStatus(source)
			if status.State == upstream.Failing {
				failing = append(failing, FailingUpstream{source.Name, status})
			}
		}
	}
	return failing
}

// warnOfFailingUpstreams tells whoever has just made a release live which of its tools will not work.
func (s *Service) warnOfFailingUpstreams(ctx context.Context, r *op.Request, out *ServerChanged) error {
	return r.Read(ctx, func(tx *db.Tx) error {
		live, err := tx.Bindings(out.Server.ID, out.Server.LiveRelease)
		for _, failing := range s.failingUpstreams(live) {
			out.warn(failing.Reason)
		}
		for _, binding := range live {
			if binding.Upstream != "" && binding.Source == nil {
				out.warn(catalog.UpstreamDeleted(binding.Upstream))
			}
		}
		return err
	})
}
