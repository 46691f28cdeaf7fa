package db

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/catflap/catflap/db/model"
)

// clockSkew is how far out of the order of their ids the times of two entries may be.
const clockSkew = 5 * time.Second

// AddAuditEntry records a change, in the transaction that makes it.
func (tx *Tx) AddAuditEntry(e *model.AuditEntry) error {
	return tx.exec(`INSERT INTO audit_entries
		(at, namespace, server, actor, user_id, door, operation, subject, fields) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		int64(e.At), e.Namespace, e.Server, e.Actor, e.UserID, string(e.Door), e.Operation, e.Subject, e.Fields)
}

func auditFields(e *model.AuditEntry) []any {
	return []any{
		&e.ID, &e.At, &e.Namespace, &e.Server, &e.Actor, &e.UserID, &e.Door, &e.Operation, &e.Subject, &e.Fields,
	}
}

// AuditEntries returns a page of a namespace's trail, newest first.
func (tx *Tx) AuditEntries(
	namespace string, filter model.AuditFilter, cursor model.Cursor,
) ([]model.AuditEntry, model.Neighbours, error) {
	query, err := tx.auditQuery(namespace, filter)
	if err != nil {
		return nil, model.Neighbours{}, err
	}
	return logPage(tx, query, cursor, auditFields,
		`SELECT id, at, namespace, server, actor, user_id, door, operation, subject, fields
		FROM audit_entries WHERE id = ?`)
}

func (tx *Tx) auditQuery(namespace string, filter model.AuditFilter) (query logQuery, err error) {
	query = newLogQuery("audit_entries",
		where("namespace = ?", namespace).origin(filter.LogFilter).during(filter.Period).
			equal("operation", filter.Operation).equal("subject", filter.Subject).without("operation", filter.Hidden))
	switch {
	case filter.Subject != "":
	case filter.User != "":
		query.matches[0].and("user_id <> ''") // This opens the index audit_entries_by_user.
	case cmp.Or(filter.Server, filter.Actor, string(filter.Door), filter.Operation) == "":
		query.matches[0].and("operation <> ''") // This opens the index audit_entries_by_namespace.
	default:
		query.matches, err = tx.auditKinds(namespace, filter)
		if err != nil {
			return query, err
		}
	}
	if filter.Since != 0 {
		query.above, err = one(tx, column[int64],
			`SELECT coalesce((SELECT id FROM audit_entries WHERE at < ? ORDER BY at DESC LIMIT 1), 0)`,
			int64(filter.Since.Add(-clockSkew)))
	}
	if filter.Until != 0 && err == nil {
		query.below, err = one(tx, column[int64],
			`SELECT coalesce((SELECT id FROM audit_entries WHERE at > ? ORDER BY at LIMIT 1), ?)`,
			int64(filter.Until.Add(clockSkew)), query.below)
	}
	return query, err
}

// auditKinds steps through the index from one combination of server, actor, door and operation
// to the next, and gives a condition for each that the filter admits. They are few, and a page
// of each is one seek, however rare its entries are.
func (tx *Tx) auditKinds(namespace string, filter model.AuditFilter) (matches []*conditions, err error) {
	admits := func(wanted, value string) bool { return wanted == "" || wanted == value }
	var kind model.AuditEntry
	for {
		// Operations have plain names, so none sorts between a name and that name with a space.
		kind, err = one(tx, func(e *model.AuditEntry) []any {
			return []any{&e.Server, &e.Actor, &e.Door, &e.Operation}
		},
			`SELECT server, actor, door, operation FROM audit_entries WHERE namespace = ?
			AND (server, actor, door, operation) >= (?, ?, ?, ?) ORDER BY server, actor, door, operation LIMIT 1`,
			namespace, kind.Server, kind.Actor, string(kind.Door), kind.Operation+" ")
		if errors.Is(err, sql.ErrNoRows) {
			return matches, nil
		}
		if err != nil {
			return nil, err
		}
		hidden := kind.Server == "" && slices.Contains(filter.Hidden, kind.Operation)
		if !hidden && admits(filter.Server, kind.Server) && admits(filter.Actor, kind.Actor) &&
			admits(string(filter.Door), string(kind.Door)) && admits(filter.Operation, kind.Operation) {
			matches = append(matches, where("namespace = ? AND server = ? AND actor = ? AND door = ? AND operation = ?",
				namespace, kind.Server, kind.Actor, string(kind.Door), kind.Operation).during(filter.Period))
		}
	}
}
