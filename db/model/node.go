package model

import "time"

// NodeLease is how long a node that has gone silent keeps its id.
const NodeLease = 30 * time.Second

// Node is a process that serves HTTP on this data.
type Node struct {
	ID int `json:"id"`
	// Address is the URL at which other nodes reach it.
	Address   string `json:"address"`
	Heartbeat Time   `json:"heartbeat"`
}

// Alive reports whether the node's lease still runs.
func (n Node) Alive() bool { return n.Heartbeat > Now().Add(-NodeLease) }
