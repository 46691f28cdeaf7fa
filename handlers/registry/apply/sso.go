package apply

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// applyProvider leaves single sign-on alone when the file does not name it.
func (a *applier) applyProvider(wanted *model.Provider) error {
	if wanted == nil {
		return nil
	}
	if !a.caller.Scopes.Allow(model.Host) { // It makes accounts, and holds for every namespace.
		return model.Within("sso", model.Errorf(model.PermissionDenied, "apply.sso_needs_host",
			"only the command line and console administrators can set single sign-on, and no key can"))
	}
	stored, _, err := a.tx.Provider()
	if err != nil {
		return err
	}
	changed, err := account.StoreProvider(a.tx, a.Store.Vault(), *wanted)
	if err != nil {
		return model.Within("sso", err)
	}
	action := registry.Unchanged
	if stored == nil {
		action = registry.Created
	} else if changed {
		action = registry.Changed
	}
	a.report("sso", wanted.Issuer, action)
	return nil
}

// exportProvider puts it in the default namespace's file alone, so that two files do not both set it.
func exportProvider(tx *db.Tx, caller *op.Caller, config *Config) (err error) {
	if caller.Scopes.Allow(model.Host) && caller.Namespace == model.CanonicalNamespace("") {
		config.SSO, _, err = tx.Provider()
	}
	return err
}
