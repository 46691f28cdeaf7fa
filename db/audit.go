package db

import "github.com/catflap/catflap/db/model"

// AddAuditEntry records a change, in the transaction that makes it.
func (tx *Tx) AddAuditEntry(e *model.AuditEntry) error {
	return tx.exec(`INSERT INTO audit_entries (at, namespace, server, actor, door, operation, subject, fields)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		int64(e.At), e.Namespace, e.Server, e.Actor, string(e.Door), e.Operation, e.Subject, e.Fields)
}
