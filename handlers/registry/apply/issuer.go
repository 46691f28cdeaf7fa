package apply

import (
	"reflect"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// applyIssuer treats an issuer as keys are treated: one that an apply set goes when the file drops
// it, and one set by other means stays.
func (a *applier) applyIssuer(server *model.Server, wanted *model.Issuer) (err error) {
	if wanted != nil {
		if wanted, err = registry.CheckIssuer(*wanted); err != nil {
			return model.Within("oauth", err)
		}
	}
	stored, err := a.tx.IssuerSetting(server.ID)
	if err != nil {
		return err
	}
	if wanted == nil && (stored.ByHand || stored.Issuer == nil) {
		return nil
	}
	action := registry.Changed
	switch {
	case reflect.DeepEqual(stored.Issuer, wanted):
		action = registry.Unchanged
	case stored.ByHand && !a.force:
		return model.Within("oauth", model.Errorf(model.Conflict,
			"apply.oauth_edited_outside",
			"the OAuth of server %q was changed outside this file; see it with catflap export, "+
				"or overwrite it with --force", server.UniqueKey))
	case wanted == nil:
		action = registry.Revoked
	case stored.Issuer == nil:
		action = registry.Created
	}
	a.report("oauth", server.UniqueKey, action)
	return a.tx.SaveIssuerSetting(server.ID, model.IssuerSetting{Issuer: wanted})
}
