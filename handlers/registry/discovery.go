package registry

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/secret"
)

// discover tells the backends where services are looked up, and which ones the servers call.
func (c *Catalog) discover(ctx context.Context, servers map[string]*LiveServer) error {
	var topology backend.Topology
	err := c.store.Read(ctx, func(tx *db.Tx) error {
		registries, err := tx.EveryNacos()
		if err != nil {
			return err
		}
		for _, nacos := range registries {
			topology.Registries = append(topology.Registries, revealNacos(c.store, nacos))
		}
		topology.Fixed, err = tx.EveryFixedService()
		return err
	})
	if err != nil {
		return err
	}
	for _, server := range servers {
		for _, tool := range server.tools.list {
			if key, ok := backend.ServiceOf(tool); ok {
				topology.Used = append(topology.Used, key)
			}
		}
	}
	c.backends.Discover(topology)
	return nil
}

// discoverOnce is for a command that serves nothing, and so has not started the catalog.
func (c *Catalog) discoverOnce(ctx context.Context) error {
	if c.current.Load() != nil {
		return nil
	}
	return c.discover(ctx, nil)
}

func revealNacos(store *db.Store, nacos model.Nacos) backend.NacosAccess {
	access := backend.NacosAccess{Nacos: nacos}
	if len(nacos.Sealed) > 0 {
		access.Password, access.Unreadable = secret.RevealValue(store.Vault(), nacos.Sealed)
	}
	return access
}

// saveNacos checks and stores a registry. A masked password is kept only for the same URL.
func (s *Service) saveNacos(tx *db.Tx, namespace string, nacos model.Nacos) (Action, error) {
	if err := backend.CheckNacos(&nacos); err != nil {
		return Unchanged, err
	}
	stored, err := tx.Nacos(namespace)
	if err != nil {
		return Unchanged, err
	}
	var sealedBefore []byte
	if stored != nil && stored.URL == nacos.URL {
		sealedBefore = stored.Sealed
	}
	nacos.Namespace = namespace
	nacos.Sealed, err = secret.SealValue(s.store.Vault(), "password", nacos.Password, sealedBefore)
	if err != nil {
		return Unchanged, err
	}
	if nacos.Password != "" {
		nacos.Password = model.Masked
	}
	switch {
	case stored == nil:
		return Created, tx.SaveNacos(&nacos)
	case reflect.DeepEqual(*stored, nacos):
		return Unchanged, nil
	default:
		return Changed, tx.SaveNacos(&nacos)
	}
}

func saveFixedService(tx *db.Tx, namespace string, service *model.FixedService) (Action, error) {
	service.Namespace = namespace
	if err := backend.CheckService(service); err != nil {
		return Unchanged, err
	}
	switch stored, err := tx.FixedService(service.ServiceKey); {
	case model.CodeOf(err) == model.NotFound:
		return Created, tx.SaveFixedService(service)
	case err != nil || slices.Equal(stored.Addresses, service.Addresses):
		return Unchanged, err
	default:
		return Changed, tx.SaveFixedService(service)
	}
}

// applyDiscovery leaves alone a registry or service that the file does not name.
func (a *applier) applyDiscovery(config *Config) error {
	if config.Nacos != nil {
		action, err := a.saveNacos(a.tx, a.caller.Namespace, *config.Nacos)
		if err != nil {
			return model.Within("nacos", err)
		}
		a.report("nacos", config.Nacos.URL, action, "")
	}
	seen := map[model.ServiceKey]bool{}
	for i, service := range config.Services {
		action, err := saveFixedService(a.tx, a.caller.Namespace, &service)
		if err == nil && seen[service.ServiceKey] {
			err = model.Invalid("name", "registry.listed_twice_too", "%s is listed twice", service.ServiceKey)
		}
		if err != nil {
			return model.Within(fmt.Sprintf("services.%d", i), err)
		}
		seen[service.ServiceKey] = true
		a.report("service", service.String(), action, "")
	}
	return nil
}

func exportDiscovery(tx *db.Tx, namespace string, config *Config) (err error) {
	if config.Nacos, err = tx.Nacos(namespace); err == nil {
		config.Services, err = tx.FixedServices(namespace)
	}
	return err
}
