package registry

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/secret"
)

// StoreNacos checks and stores a registry. A masked password is kept only for the same URL.
func (s *Service) StoreNacos(tx *db.Tx, namespace string, settings model.Nacos) (Action, error) {
	if err := nacos.Check(&settings); err != nil {
		return Unchanged, err
	}
	stored, err := tx.Nacos(namespace)
	if err != nil {
		return Unchanged, err
	}
	var before secret.BaseURL
	if stored != nil {
		before = secret.BaseURL{URL: stored.URL, Sealed: stored.SealedURL}
	}
	address, err := before.Replace(s.Store.Vault(), settings.URL)
	if err != nil {
		return Unchanged, err
	}
	settings.URL = address.URL
	settings.SealedURL = address.Sealed
	var sealedBefore []byte
	if stored != nil && stored.URL == settings.URL && bytes.Equal(stored.SealedURL, settings.SealedURL) {
		sealedBefore = stored.Sealed
	}
	settings.Namespace = namespace
	settings.Sealed, err = secret.SealValue(s.Store.Vault(), "password", settings.Password, sealedBefore)
	if err != nil {
		return Unchanged, err
	}
	if settings.Password != "" {
		settings.Password = model.Masked
	}
	switch {
	case stored == nil:
		return Created, tx.SaveNacos(&settings)
	case reflect.DeepEqual(*stored, settings):
		return Unchanged, nil
	default:
		return Changed, tx.SaveNacos(&settings)
	}
}

// StoreFixedService checks and stores a service's addresses.
func StoreFixedService(tx *db.Tx, namespace string, service *model.FixedService) (Action, error) {
	service.Namespace = namespace
	if err := nacos.CheckService(service); err != nil {
		return Unchanged, err
	}
	stored, err := tx.FixedService(service.ServiceKey)
	switch {
	case model.CodeOf(err) == model.NotFound:
		return Created, tx.SaveFixedService(service)
	case err != nil || slices.Equal(stored.Addresses, service.Addresses):
		return Unchanged, err
	default:
		return Changed, tx.SaveFixedService(service)
	}
}
