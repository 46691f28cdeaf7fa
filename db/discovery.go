package db

import "github.com/catflap/catflap/db/model"

const nacosColumns = `namespace, url, namespace_id, username, password, refresh, sealed_url`

func nacosFields(n *model.Nacos) []any {
	return []any{&n.Namespace, &n.URL, &n.NamespaceID, &n.Username, &n.Sealed, &n.Refresh, &n.SealedURL}
}

// EveryNacos lists the registries of all namespaces.
func (tx *Tx) EveryNacos() ([]model.Nacos, error) {
	return all(tx, nacosFields, `SELECT `+nacosColumns+` FROM nacos_registries`)
}

// Nacos returns a namespace's registry with its password masked, or nil when it has none.
func (tx *Tx) Nacos(namespace string) (*model.Nacos, error) {
	found, err := all(tx, nacosFields, `SELECT `+nacosColumns+` FROM nacos_registries WHERE namespace = ?`, namespace)
	if len(found) == 0 {
		return nil, err
	}
	if len(found[0].Sealed) > 0 {
		found[0].Password = model.Masked
	}
	return &found[0], err
}

// SaveNacos sets a namespace's registry.
func (tx *Tx) SaveNacos(n *model.Nacos) error {
	tx.watchNacos(n.Namespace)
	return tx.execAndTick(`INSERT INTO nacos_registries (`+nacosColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (namespace) DO UPDATE SET url = excluded.url, namespace_id = excluded.namespace_id,
			username = excluded.username, password = excluded.password, refresh = excluded.refresh,
			sealed_url = excluded.sealed_url`,
		n.Namespace, n.URL, n.NamespaceID, n.Username, n.Sealed, int64(n.Refresh), n.SealedURL)
}

// DeleteNacos leaves a namespace without a registry.
func (tx *Tx) DeleteNacos(namespace string) error {
	tx.watchNacos(namespace)
	return tx.execAndTick(`DELETE FROM nacos_registries WHERE namespace = ?`, namespace)
}

const selectFixedServices = `SELECT namespace, group_name, name, addresses FROM fixed_services`

func fixedServiceFields(s *model.FixedService) []any {
	return []any{&s.Namespace, &s.Group, &s.Name, asJSON(&s.Addresses)}
}

// EveryFixedService lists the fixed services of all namespaces.
func (tx *Tx) EveryFixedService() ([]model.FixedService, error) {
	return all(tx, fixedServiceFields, selectFixedServices)
}

// FixedServices lists a namespace's fixed services by group and name.
func (tx *Tx) FixedServices(namespace string) ([]model.FixedService, error) {
	return all(tx, fixedServiceFields, selectFixedServices+` WHERE namespace = ? ORDER BY group_name, name`, namespace)
}

// FixedService finds one fixed service.
func (tx *Tx) FixedService(key model.ServiceKey) (model.FixedService, error) {
	found, err := one(tx, fixedServiceFields, selectFixedServices+
		` WHERE namespace = ? AND group_name = ? AND name = ?`,
		key.Namespace, key.Group, key.Name)
	return found, orMissing(err, model.Kind("service"), key.String())
}

// SaveFixedService creates a fixed service or replaces its addresses.
func (tx *Tx) SaveFixedService(s *model.FixedService) error {
	tx.watchService(s.ServiceKey)
	return tx.execAndTick(`INSERT INTO fixed_services (namespace, group_name, name, addresses) VALUES (?, ?, ?, ?)
		ON CONFLICT (namespace, group_name, name) DO UPDATE SET addresses = excluded.addresses`,
		s.Namespace, s.Group, s.Name, asJSON(&s.Addresses))
}

// DeleteFixedService removes a fixed service.
func (tx *Tx) DeleteFixedService(key model.ServiceKey) error {
	tx.watchService(key)
	return tx.execAndTick(`DELETE FROM fixed_services WHERE namespace = ? AND group_name = ? AND name = ?`,
		key.Namespace, key.Group, key.Name)
}

// execAndTick makes a change that every process's catalog must follow.
func (tx *Tx) execAndTick(query string, args ...any) error {
	if err := tx.exec(query, args...); err != nil {
		return err
	}
	return tx.tickCatalog()
}
