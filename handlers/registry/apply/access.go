package apply

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// applyAccess treats access rules as an issuer is treated: those that an apply set go when the file
// drops them, and those set by other means stay unless the file has rules of its own.
func (a *applier) applyAccess(server *model.Server, listed model.AccessRules) error {
	wanted, err := registry.CheckAccess(listed)
	if err != nil {
		return err
	}
	stored, err := a.tx.AccessSetting(server.ID)
	if err != nil {
		return err
	}
	if listed == nil && (stored.ByHand || len(stored.Rules) == 0) {
		return nil
	}
	action := registry.Changed
	switch {
	case op.SeenAs(stored.Rules) == op.SeenAs(wanted):
		action = registry.Unchanged
	case stored.ByHand && !a.force:
		return model.Within("access", model.Errorf(model.Conflict, "apply.access_edited_outside",
			"the access rules of server %q were changed outside this file; see them with catflap export, "+
				"or overwrite them with --force", server.UniqueKey))
	case len(wanted) == 0:
		action = registry.Revoked
	case len(stored.Rules) == 0:
		action = registry.Created
	}
	if err := registry.MayChangeAccess(a.caller); err != nil && action != registry.Unchanged {
		return err
	}
	warnings, err := a.AccessWarnings(a.tx, a.caller, server, wanted)
	if err != nil {
		return err
	}
	a.report("access", server.UniqueKey, action, warnings...)
	return a.tx.SaveAccessSetting(server.ID, model.AccessSetting{Rules: wanted})
}
