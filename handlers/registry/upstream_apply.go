package registry

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
)

// surveyConfig fetches the lists of the upstreams that a configuration defines or uses, by name.
// It comes before the write, which may not wait on the network, and stores nothing.
func (s *Service) surveyConfig(ctx context.Context, r *op.Request, config *Config) (map[string]survey, error) {
	var bound []model.Binding
	for _, server := range config.Servers {
		bound = append(bound, server.Tools...)
	}
	// unsaved marks the upstreams whose stored client, if there is one, would reach the wrong place.
	sources, unsaved := map[string]*model.Upstream{}, map[string]bool{}
	err := r.Read(ctx, func(tx *db.Tx) error {
		for i := range config.Upstreams {
			previous, next, err := s.defineUpstream(tx, r.Caller, &config.Upstreams[i])
			if err != nil {
				return model.Within(fmt.Sprintf("upstreams.%d", i), err)
			}
			sources[next.Name], unsaved[next.Name] = &next, next.Generation != previous.Generation
		}
		for _, name := range upstreamNames(bound) {
			if stored, err := tx.Upstream(r.Namespace(), name); err == nil && sources[name] == nil {
				sources[name] = &stored
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	surveys := map[string]survey{}
	var mu sync.Mutex
	var surveying sync.WaitGroup
	for name, u := range sources {
		surveying.Go(func() {
			var client *upstream.Upstream
			if unsaved[name] {
				client = s.catalog.upstreams.pool.Upstream(s.catalog.upstreamConfig(u))
				defer client.Close()
			} else {
				client = s.catalog.client(u)
			}
			found := surveyWith(ctx, client)
			mu.Lock()
			defer mu.Unlock()
			surveys[name] = found
		})
	}
	surveying.Wait()
	return surveys, nil
}

func (a *applier) applyUpstreams(definitions []model.UpstreamDefinition) error {
	for i := range definitions {
		d := &definitions[i]
		var err error
		if slices.ContainsFunc(definitions[:i], func(other model.UpstreamDefinition) bool { return other.Name == d.Name }) {
			err = model.Invalid("name", "registry.listed_twice", "%q is listed twice", d.Name)
		} else {
			err = a.applyUpstream(d)
		}
		if err != nil {
			return model.Within(fmt.Sprintf("upstreams.%d", i), err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.surveys)) {
		u, err := a.tx.Upstream(a.caller.Namespace, name)
		if err == nil && a.surveys[name].update(&u) {
			err = a.tx.SaveUpstream(&u)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *applier) applyUpstream(d *model.UpstreamDefinition) error {
	previous, next, err := a.defineUpstream(a.tx, a.caller, d)
	if err != nil {
		return err
	}
	action, before := Changed, upstreamDigest(&previous)
	switch next.AppliedDigest = upstreamDigest(&next); {
	case previous.ID == "":
		action = Created
	case before == next.AppliedDigest:
		action, next.UpdatedAt = Unchanged, previous.UpdatedAt
	case before != previous.AppliedDigest && !a.force:
		return editedOutside("upstream", d.Name)
	}
	reason := a.surveys[d.Name].problem
	if words := a.surveys[d.Name].lastWords; words != "" {
		reason += "; its last output: " + words
	}
	a.report("upstream", d.Name, action, reason)
	if action == Unchanged && previous.AppliedDigest == next.AppliedDigest {
		return nil
	}
	return a.tx.SaveUpstream(&next)
}

func exportUpstreams(tx *db.Tx, namespace string) (definitions []model.UpstreamDefinition, err error) {
	stored, _, err := tx.Upstreams(namespace, "", everything)
	for _, u := range stored {
		definitions = append(definitions, u.UpstreamDefinition)
	}
	return definitions, err
}
