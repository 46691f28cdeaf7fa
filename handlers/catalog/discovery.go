package catalog

import (
	"context"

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
			topology.Registries = append(topology.Registries, RevealNacos(c.store, nacos))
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

// DiscoverOnce sets service discovery up for a command that has not started the catalog.
// A started catalog keeps it up to date by itself.
func (c *Catalog) DiscoverOnce(ctx context.Context) error {
	if c.current.Load() != nil {
		return nil
	}
	return c.discover(ctx, nil)
}

func RevealNacos(store *db.Store, nacos model.Nacos) backend.NacosAccess {
	access := backend.NacosAccess{Nacos: nacos}
	if len(nacos.Sealed) > 0 {
		access.Password, access.Unreadable = secret.RevealValue(store.Vault(), nacos.Sealed)
	}
	return access
}
