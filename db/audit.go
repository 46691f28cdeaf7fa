package db

import "github.com/catflap/catflap/db/model"

// AddAuditEntry records a change, in the transaction that makes it.
func (tx *Tx) AddAuditEntry(e *model.AuditEntry) error {
	return tx.exec(`INSERT INTO audit_entries (at, namespace, server, actor, door, operation, subject, fields)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		int64(e.At), e.Namespace, e.Server, e.Actor, string(e.Door), e.Operation, e.Subject, e.Fields)
}

func auditFields(e *model.AuditEntry) []any {
	return []any{&e.ID, &e.At, &e.Namespace, &e.Server, &e.Actor, &e.Door, &e.Operation, &e.Subject, &e.Fields}
}

// AuditEntries returns a page of a namespace's trail, newest first.
func (tx *Tx) AuditEntries(namespace string, filter model.AuditFilter, cursor model.Cursor) ([]model.AuditEntry, model.Neighbours, error) {
	match := where("namespace = ?", namespace).origin(filter.LogFilter).during(filter.Period).
		equal("operation", filter.Operation).equal("subject", filter.Subject)
	return logPage(tx, newLogQuery("audit_entries", match), cursor, auditFields,
		`SELECT id, at, namespace, server, actor, door, operation, subject, fields FROM audit_entries WHERE id = ?`)
}
