package model

// NamespaceHoldings is what deleting a namespace would meet.
type NamespaceHoldings struct {
	// Held is what must be deleted first.
	Held []KindCount `json:"held"`
	// UsageDays is how many days of token usage go with the namespace.
	UsageDays int `json:"usageDays"`
	// AuditEntries outlive it.
	AuditEntries int `json:"auditEntries"`
}

// KindCount is how many there are of one kind of thing.
type KindCount struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
}
