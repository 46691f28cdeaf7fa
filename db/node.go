package db

import "github.com/catflap/catflap/db/model"

// Nodes lists by id the nodes that were heard from after a time.
func (tx *Tx) Nodes(after model.Time) ([]model.Node, error) {
	return all(tx, func(n *model.Node) []any { return []any{&n.ID, &n.Address, &n.Heartbeat} },
		`SELECT id, address, heartbeat FROM nodes WHERE heartbeat > ? ORDER BY id`, after)
}

// SaveNode stores a node under its id, in place of any other at its address.
func (tx *Tx) SaveNode(node model.Node) error {
	tx.conn.routine = true
	if err := tx.RemoveNode(node.Address); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO nodes (id, address, heartbeat) VALUES (?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET address = excluded.address, heartbeat = excluded.heartbeat`,
		node.ID, node.Address, node.Heartbeat)
}

// RemoveNode frees the id of the node at an address.
func (tx *Tx) RemoveNode(address string) error {
	return tx.exec(`DELETE FROM nodes WHERE address = ?`, address)
}
