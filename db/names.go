package db

// Named is the id of a record, and what it is called.
type Named struct{ ID, Name string }

func (tx *Tx) names(query, namespace string) ([]Named, error) {
	return all(tx, func(n *Named) []any { return []any{&n.ID, &n.Name} }, query+" ORDER BY seq", namespace)
}

// CharacterNames lists a namespace's characters in creation order.
func (tx *Tx) CharacterNames(namespace string) ([]Named, error) {
	return tx.names(`SELECT id, name FROM characters WHERE namespace = ?`, namespace)
}

// WorldBookNames lists a namespace's books in creation order.
func (tx *Tx) WorldBookNames(namespace string) ([]Named, error) {
	return tx.names(`SELECT id, name FROM world_books WHERE namespace = ?`, namespace)
}

// DocumentFileNames lists by their sources, in creation order, the documents that came from a file in no folder.
func (tx *Tx) DocumentFileNames(namespace string) ([]Named, error) {
	return tx.names(`SELECT id, source FROM documents WHERE namespace = ? AND source <> '' AND source NOT LIKE '%/%'`,
		namespace)
}
