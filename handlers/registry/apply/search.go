package apply

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/registry"
)

func (a *applier) applySearch(wanted *model.SearchDefinition) error {
	if wanted == nil {
		return nil
	}
	changed, err := meaning.SetSearch{SearchDefinition: *wanted}.Store(a.tx, a.caller.Namespace)
	if err != nil {
		return model.Within("search", err)
	}
	action := registry.Unchanged
	if changed {
		action = registry.Changed
	}
	a.report("search", wanted.Model, action)
	return nil
}

func exportSearch(tx *db.Tx, namespace string, config *Config) error {
	setting, err := tx.SearchSetting(namespace)
	config.Search = meaning.Definition(setting)
	return err
}
