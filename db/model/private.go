package model

// PrivateData counts a person's own memories and chats, in each namespace where they have any.
type PrivateData struct {
	Namespaces []PrivateHoldings `json:"namespaces"`
}

// Total adds up the namespaces.
func (d PrivateData) Total() (memories, sessions int) {
	for _, held := range d.Namespaces {
		memories += held.Memories
		sessions += held.Sessions
	}
	return memories, sessions
}
