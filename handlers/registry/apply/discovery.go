package apply

import (
	"fmt"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/secret"
)

// applyDiscovery leaves alone a registry or service that the file does not name.
func (a *applier) applyDiscovery(config *Config) error {
	if config.Nacos != nil {
		action, err := a.StoreNacos(a.tx, a.caller.Namespace, *config.Nacos)
		if err != nil {
			return model.Within("nacos", err)
		}
		a.report("nacos", secret.OutlineURL(config.Nacos.URL), action)
	}
	seen := map[model.ServiceKey]bool{}
	for i, service := range config.Services {
		action, err := registry.StoreFixedService(a.tx, a.caller.Namespace, &service)
		if err == nil && seen[service.ServiceKey] {
			err = model.Invalid("name", "apply.listed_twice", "%s is listed twice", service.ServiceKey)
		}
		if err != nil {
			return model.Within(fmt.Sprintf("services.%d", i), err)
		}
		seen[service.ServiceKey] = true
		a.report("service", service.String(), action)
	}
	return nil
}

func exportDiscovery(tx *db.Tx, namespace string, config *Config) (err error) {
	if config.Nacos, err = tx.Nacos(namespace); err == nil {
		config.Services, err = tx.FixedServices(namespace)
	}
	return err
}
