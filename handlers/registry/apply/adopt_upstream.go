package apply

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// Upstream stores an upstream without connecting to it, and reports whether the stored one now matches d.
// One that a server uses changes only by force, since its next call would run the file's program.
func (a *Adoption) Upstream(d *model.UpstreamDefinition) (stored bool, err error) {
	skip := func(reason model.Phrase) (bool, error) {
		a.report("upstream", d.Name, registry.Skipped, reason)
		return false, nil
	}
	existing, err := a.tx.Upstream(a.caller.Namespace, d.Name)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return false, err
	}
	d.Review = existing.Review // A client's file has no such setting, and so must not end it.
	previous, next, err := a.DefineUpstream(a.tx, a.caller, d)
	switch model.CodeOf(err) {
	case "":
	case model.PermissionDenied:
		return skip(model.Phrasef("apply.command_needs_admin", "only an administrator can import or replace a command"))
	case model.InvalidInput:
		return skip(model.PhraseOf(err))
	default:
		return false, err
	}
	users, err := a.tx.UpstreamUsers(&next)
	if err != nil {
		return false, err
	}
	action := registry.Changed
	before := adoptedMark + registry.UpstreamDigest(&previous)
	next.AppliedDigest = adoptedMark + registry.UpstreamDigest(&next)
	switch {
	case previous.ID == "":
		action = registry.Created
	case before == next.AppliedDigest:
		a.report("upstream", d.Name, registry.Unchanged)
		return true, nil
	case a.force:
	case before != previous.AppliedDigest:
		return skip(model.Phrasef("apply.upstream_edited_here",
			"it was made or edited in Catflap; force the import to overwrite it"))
	case len(users) > 0:
		return skip(model.Phrasef("apply.upstream_in_use",
			"the change would hold at once in %s; force the import to make it", strings.Join(users, ", ")))
	}
	what := model.Phrasef("apply.upstream_connects", "connects to %s", next.URL)
	if len(next.Command) > 0 {
		what = model.Phrasef("apply.upstream_runs", "will run %s", next.CommandLine())
	}
	a.report("upstream", d.Name, action, what)
	return true, a.tx.SaveUpstream(&next)
}

// Draft adds upstreams to the draft of a server, which it makes if need be. Publishing would start them.
func (a *Adoption) Draft(uniqueKey string, upstreams []model.Binding) error {
	if !uniqueKeyPattern.MatchString(uniqueKey) {
		return model.Invalid("server", "apply.unique_key_invalid",
			"should hold only letters, digits, dots, dashes and underscores")
	}
	server, action, err := registry.FindOrCreateServer(a.tx, a.caller.Namespace, &registry.ServerDefinition{
		UniqueKey: uniqueKey,
	})
	if err == nil && action == registry.Created {
		err = a.Publish(a.tx, &server, nil, a.caller, "")
	}
	if err != nil {
		return err
	}
	draft, err := a.tx.Bindings(server.ID, model.Draft)
	if err != nil {
		return err
	}
	entries := len(draft)
	for _, wanted := range upstreams {
		at := slices.IndexFunc(draft, func(b model.Binding) bool { return b.Upstream == wanted.Upstream })
		if at < 0 {
			draft = append(draft, wanted)
		} else if lacksLimits(&draft[at], &wanted) {
			a.report("field", wanted.Upstream+"/tools", registry.Skipped, model.Phrasef("apply.upstream_limits_differ",
				"the draft already has this upstream with another choice of tools than the file's; edit it there"))
		}
	}
	if action == registry.Changed && len(draft) == entries {
		a.report("server", uniqueKey, registry.Unchanged)
		return nil
	}
	a.report("server", uniqueKey, action, model.Phrasef("apply.upstreams_in_draft",
		"the upstreams are in its draft; publish that to start them"))
	if err := registry.StoreDraft(a.tx, &server, draft); err != nil {
		return err
	}
	return a.tx.SaveServer(&server)
}

// lacksLimits reports whether wanted limits an upstream's tools otherwise than an entry does.
func lacksLimits(entry, wanted *model.Binding) bool {
	same := slices.Equal(entry.Include, wanted.Include) && slices.Equal(entry.Exclude, wanted.Exclude)
	return !same && len(wanted.Include)+len(wanted.Exclude) > 0
}
