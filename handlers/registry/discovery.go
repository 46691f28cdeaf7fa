package registry

import (
	"reflect"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/secret"
)

// StoreNacos checks and stores a registry. A masked password is kept only for the same URL.
func (s *Service) StoreNacos(tx *db.Tx, namespace string, nacos model.Nacos) (Action, error) {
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
	nacos.Sealed, err = secret.SealValue(s.Store.Vault(), "password", nacos.Password, sealedBefore)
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

// StoreFixedService checks and stores a service's addresses.
func StoreFixedService(tx *db.Tx, namespace string, service *model.FixedService) (Action, error) {
	service.Namespace = namespace
	if err := backend.CheckService(service); err != nil {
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
