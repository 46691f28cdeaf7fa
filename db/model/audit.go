package model

import "strings"

// HostNamespace holds the audit entries about the installation itself, which every namespace's trail shows.
const HostNamespace = "*"

// AuditKind is the sort of thing that an audit entry is about.
type AuditKind string

// Settings, whose entries have the thing's name as their subject.
const (
	AuditServer     AuditKind = "server"
	AuditTool       AuditKind = "tool"
	AuditOverride   AuditKind = "override"
	AuditSwitch     AuditKind = "switch"
	AuditKey        AuditKind = "key"
	AuditAccess     AuditKind = "access"
	AuditIssuer     AuditKind = "issuer"
	AuditSpec       AuditKind = "spec"
	AuditUpstream   AuditKind = "upstream"
	AuditConnection AuditKind = "connection"
	AuditService    AuditKind = "service"
	AuditNacos      AuditKind = "nacos"
	AuditModel      AuditKind = "model"
	AuditSearch     AuditKind = "search"
	AuditNamespace  AuditKind = "namespace"
	AuditUser       AuditKind = "user"
	AuditHost       AuditKind = "host"
)

// An agent's records, whose entries have an id as their subject.
const (
	AuditCharacter AuditKind = "character"
	AuditBook      AuditKind = "book"
	AuditChat      AuditKind = "chat"
	AuditMemory    AuditKind = "memory"
	AuditDocument  AuditKind = "document"
)

// AuditAction says what became of a setting.
type AuditAction string

const (
	AuditCreated AuditAction = "created"
	AuditChanged AuditAction = "changed"
	AuditDeleted AuditAction = "deleted"
)

// AuditEntry is a change to one thing. It holds the values of settings, but neither a secret nor an agent's text.
type AuditEntry struct {
	ID        int64  `json:"id"`
	At        Time   `json:"at"`
	Namespace string `json:"namespace"`
	// Server is the one that the change came through, and ChangedServer the one that it was made to.
	Server        string    `json:"server"`
	ChangedServer string    `json:"changedServer,omitzero"`
	Actor         string    `json:"actor"`
	UserID        string    `json:"userId,omitzero"`
	Door          Door      `json:"door"`
	Operation     string    `json:"operation"`
	Kind          AuditKind `json:"kind,omitzero"`
	Subject       string    `json:"subject"`
	// Group is that of a tool spec or a service.
	Group string `json:"group,omitzero"`
	// Name is that of the agent's record whose id is the Subject.
	Name    string        `json:"name,omitzero"`
	Action  AuditAction   `json:"action,omitzero"`
	Fields  string        `json:"fields"`
	Changes []FieldChange `json:"changes,omitempty"`
	// Gone says that the record, or the release that became live, can no longer be opened. It is not stored.
	Gone bool `json:"-"`
}

// FieldChange is one setting before and after. A side is empty where it was unset, and both are where
// the values are not shown.
type FieldChange struct {
	Field  string `json:"field"`
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
}

// Withheld reports whether only the field's name is told.
func (c FieldChange) Withheld() bool { return c.Before == "" && c.After == "" }

// String is the change as a line of an export.
func (c FieldChange) String() string {
	if c.Withheld() {
		return c.Field
	}
	return strings.TrimSpace(c.Field + ": " + c.Before + " → " + c.After)
}

// Change finds the change of one field, which is zero if there is none.
func (e *AuditEntry) Change(field string) FieldChange {
	for _, change := range e.Changes {
		if change.Field == field {
			return change
		}
	}
	return FieldChange{}
}
