package catalog

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// discover tells the directory where services are looked up, and which ones the servers call.
func (c *Catalog) discover(ctx context.Context, servers map[string]*LiveServer) error {
	var topology nacos.Topology
	err := c.store.Read(ctx, func(tx *db.Tx) error {
		registries, err := tx.EveryNacos()
		if err != nil {
			return err
		}
		for _, settings := range registries {
			topology.Registries = append(topology.Registries, RevealNacos(c.store, settings))
		}
		topology.Fixed, err = tx.EveryFixedService()
		return err
	})
	if err != nil {
		return err
	}
	for _, server := range servers {
		for _, tool := range server.tools.list {
			if key, ok := httptool.ServiceOf(op.Source(tool)); ok {
				topology.Used = append(topology.Used, key)
			}
		}
	}
	c.directory.Discover(topology)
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

func RevealNacos(store *db.Store, settings model.Nacos) nacos.Access {
	access := nacos.Access{Nacos: settings}
	if len(settings.Sealed) > 0 {
		access.Password, access.Unreadable = secret.RevealValue(store.Vault(), settings.Sealed)
	}
	if access.Unreadable == nil {
		address := secret.BaseURL{URL: settings.URL, Sealed: settings.SealedURL}
		access.URL, access.Unreadable = address.Reveal(store.Vault())
	}
	return access
}

// Directory is where this process looks services up.
func (c *Catalog) Directory() *nacos.Directory { return c.directory }
