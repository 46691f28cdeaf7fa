package db

import "github.com/catflap/catflap/db/model"

func namespaceFields(n *model.Namespace) []any { return []any{&n.Name, &n.Description, &n.CreatedAt} }

// Namespaces lists every namespace, the default one first.
func (tx *Tx) Namespaces() ([]model.Namespace, error) {
	return all(tx, namespaceFields, `SELECT name, description, created_at FROM namespaces ORDER BY name`)
}

// Namespace finds one namespace.
func (tx *Tx) Namespace(name string) (model.Namespace, error) {
	found, err := one(tx, namespaceFields, `SELECT name, description, created_at FROM namespaces WHERE name = ?`, name)
	return found, orMissing(err, model.Kind("namespace"), name)
}

// SaveNamespace creates a namespace or replaces its description.
func (tx *Tx) SaveNamespace(name, description string) error {
	tx.watchNamespace(name)
	return tx.exec(`INSERT INTO namespaces (name, description, created_at) VALUES (?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET description = excluded.description`, name, description, model.Now())
}

// DeleteNamespace removes a namespace that holds nothing.
func (tx *Tx) DeleteNamespace(name string) error {
	tx.watchNamespace(name)
	err := tx.exec(`DELETE FROM namespaces WHERE name = ?`, name)
	if isReferenced(err) {
		return model.Errorf(model.Conflict, "db.namespace_in_use",
			"namespace %q still holds servers, tool specs, upstreams, connections, services, "+
				"a Nacos registry or agent data; delete those first", name)
	}
	return err
}
