package apply

import (
	"fmt"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

func (a *applier) applySpecs(specs []ConfigSpec) error {
	last := map[string]int{}
	for i, entry := range specs {
		last[model.SpecName(entry.Group, entry.Name, 0)] = i
	}
	for i, entry := range specs {
		label := model.SpecName(entry.Group, entry.Name, entry.Version)
		if _, listed := a.versions[label]; listed {
			return model.Invalid(fmt.Sprintf("toolSpecs.%d.name", i), "apply.listed_twice", "%s is listed twice", label)
		}
		save := registry.StoreSpec
		if last[model.SpecName(entry.Group, entry.Name, 0)] != i {
			save = saveOlderSpec
		}
		spec, action, err := save(a.tx, a.caller, &entry.SpecDefinition)
		if err != nil {
			return err
		}
		a.versions[label] = spec.Version
		a.report("tool spec", label, action)
	}
	return nil
}

// saveOlderSpec is StoreSpec for a definition that need not be the latest: any equal version will do.
func saveOlderSpec(tx *db.Tx, caller *op.Caller, d *registry.SpecDefinition) (model.ToolSpec, registry.Action, error) {
	latest, err := tx.ToolSpec(caller.Namespace, d.Group, d.Name, 0)
	if err == nil {
		versions, err := tx.ToolSpecVersions(latest.ID)
		if err != nil {
			return latest, registry.Unchanged, err
		}
		at := slices.IndexFunc(versions, func(v model.ToolSpec) bool { return d.SameAs(&v) })
		if at >= 0 {
			return versions[at], registry.Unchanged, nil
		}
	}
	return registry.StoreSpec(tx, caller, d)
}
