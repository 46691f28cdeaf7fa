package model

// Node is a process that serves HTTP on this data.
type Node struct {
	ID int `json:"id"`
	// Address is the URL at which other nodes reach it.
	Address   string `json:"address"`
	Heartbeat Time   `json:"heartbeat"`
}
