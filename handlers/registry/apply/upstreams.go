package apply

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// fetchConfigLists fetches the lists of the upstreams that a configuration defines or uses, by name.
// It comes before the write, which may not wait on the network, and stores nothing.
func fetchConfigLists(
	ctx context.Context, s *registry.Service, r *op.Request, config *Config,
) (map[string]catalog.FetchedLists, error) {
	var bound []model.Binding
	for _, server := range config.Servers {
		bound = append(bound, server.Tools...)
	}
	// unsaved marks the upstreams whose stored client, if there is one, would reach the wrong place.
	unsaved := map[string]bool{}
	sources := map[string]*model.Upstream{}
	err := r.Read(ctx, func(tx *db.Tx) error {
		for i := range config.Upstreams {
			previous, next, err := s.DefineUpstream(tx, r.Caller, &config.Upstreams[i])
			if err != nil {
				return model.Within(fmt.Sprintf("upstreams.%d", i), err)
			}
			sources[next.Name] = &next
			unsaved[next.Name] = next.Generation != previous.Generation
		}
		for _, name := range registry.UpstreamNames(bound) {
			stored, err := tx.Upstream(r.Namespace(), name)
			if err == nil && sources[name] == nil {
				sources[name] = &stored
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	fetched := map[string]catalog.FetchedLists{}
	var mu sync.Mutex
	var fetching sync.WaitGroup
	for name, u := range sources {
		fetching.Go(func() {
			fetch := s.Catalog.FetchLists
			if unsaved[name] {
				fetch = s.Catalog.FetchUnsavedLists
			}
			found := fetch(ctx, u)
			mu.Lock()
			defer mu.Unlock()
			fetched[name] = found
		})
	}
	fetching.Wait()
	return fetched, nil
}

func (a *applier) applyUpstreams(definitions []model.UpstreamDefinition) error {
	for i := range definitions {
		d := &definitions[i]
		var err error
		sameName := func(other model.UpstreamDefinition) bool { return other.Name == d.Name }
		if slices.ContainsFunc(definitions[:i], sameName) {
			err = model.Invalid("name", "apply.name_listed_twice", "%q is listed twice", d.Name)
		} else {
			err = a.applyUpstream(d)
		}
		if err != nil {
			return model.Within(fmt.Sprintf("upstreams.%d", i), err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.fetched)) {
		u, err := a.tx.Upstream(a.caller.Namespace, name)
		if err != nil {
			return err
		}
		if err := a.fetched[name].Store(a.tx, &u); err != nil {
			return err
		}
	}
	return nil
}

func (a *applier) applyUpstream(d *model.UpstreamDefinition) error {
	previous, next, err := a.DefineUpstream(a.tx, a.caller, d)
	if err != nil {
		return err
	}
	if err := registry.CheckUpstreamConnection(a.tx, &next); err != nil {
		return err
	}
	action := registry.Changed
	before := registry.UpstreamDigest(&previous)
	next.AppliedDigest = registry.UpstreamDigest(&next)
	switch {
	case previous.ID == "":
		action = registry.Created
	case before == next.AppliedDigest:
		action = registry.Unchanged
		next.UpdatedAt = previous.UpdatedAt
	case before != previous.AppliedDigest && !a.force:
		return editedOutside(model.Kind("upstream"), d.Name)
	}
	fetched := a.fetched[d.Name]
	reason := fetched.Problem
	if len(fetched.Gaps) > 0 {
		reason = fetched.Gaps[0].Warning
	}
	output := fetched.LastOutput
	if output != "" {
		reason = model.Phrasef("apply.upstream_last_output", "%s; its last output: %s", reason, output)
	}
	a.report("upstream", d.Name, action, reason)
	if action == registry.Unchanged && previous.AppliedDigest == next.AppliedDigest {
		return nil
	}
	return a.tx.SaveUpstream(&next)
}

func exportUpstreams(tx *db.Tx, namespace string) (definitions []model.UpstreamDefinition, err error) {
	stored, _, err := tx.Upstreams(namespace, "", registry.Everything)
	for _, u := range stored {
		definitions = append(definitions, u.UpstreamDefinition)
	}
	return definitions, err
}
