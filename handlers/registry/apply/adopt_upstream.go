package apply

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// Upstream stores an upstream without connecting to it, and reports whether it now stands as defined.
// One that a server uses changes only by force, since its next call would run the file's program.
func (a *Adoption) Upstream(d *model.UpstreamDefinition) (stands bool, err error) {
	skip := func(reason string) (bool, error) {
		a.report("upstream", d.Name, registry.Skipped, reason)
		return false, nil
	}
	previous, next, err := a.DefineUpstream(a.tx, a.caller, d)
	if code := model.CodeOf(err); code == model.PermissionDenied {
		return skip("only an administrator can import or replace a command")
	} else if code == model.InvalidInput {
		return skip(err.Error())
	} else if err != nil {
		return false, err
	}
	users, err := a.tx.UpstreamUsers(&next)
	if err != nil {
		return false, err
	}
	action, before := registry.Changed, adoptedMark+registry.UpstreamDigest(&previous)
	switch next.AppliedDigest = adoptedMark + registry.UpstreamDigest(&next); {
	case previous.ID == "":
		action = registry.Created
	case before == next.AppliedDigest:
		a.report("upstream", d.Name, registry.Unchanged, "")
		return true, nil
	case a.force:
	case before != previous.AppliedDigest:
		return skip("it was made or edited in Catflap; force the import to overwrite it")
	case len(users) > 0:
		return skip("the change would hold at once in " + strings.Join(users, ", ") + "; force the import to make it")
	}
	what := "connects to " + next.URL
	if len(next.Command) > 0 {
		what = "will run " + next.CommandLine()
	}
	a.report("upstream", d.Name, action, what)
	return true, a.tx.SaveUpstream(&next)
}

// Draft adds upstreams to the draft of a server, which it makes if need be. Publishing would start them.
func (a *Adoption) Draft(uniqueKey string, upstreams []string) error {
	if !fitUniqueKey.MatchString(uniqueKey) {
		return model.Invalid("server", "registry.should_hold_only_letters", "should hold only letters, digits, dots, dashes and underscores")
	}
	server, action, err := registry.FindOrCreateServer(a.tx, a.caller.Namespace, &registry.ServerDefinition{UniqueKey: uniqueKey})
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
	for _, name := range upstreams {
		if !slices.Contains(registry.UpstreamNames(draft), name) {
			draft = append(draft, model.Binding{Upstream: name})
		}
	}
	if action == registry.Changed && len(draft) == entries {
		a.report("server", uniqueKey, registry.Unchanged, "")
		return nil
	}
	a.report("server", uniqueKey, action, "the upstreams are in its draft; publish that to start them")
	if err := registry.StoreDraft(a.tx, &server, draft); err != nil {
		return err
	}
	return a.tx.SaveServer(&server)
}
