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

const (
	auditColumns = `at, namespace, server, changed_server, actor, user_id, door, operation, kind, subject,
		group_name, name, action, fields, changes`
	selectAudit = `SELECT id, ` + auditColumns + ` FROM audit_entries`
)

// AddAuditEntry records a change, in the transaction that makes it.
func (tx *Tx) AddAuditEntry(e *model.AuditEntry) error {
	return tx.exec(`INSERT INTO audit_entries (`+auditColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		int64(e.At), e.Namespace, e.Server, e.ChangedServer, e.Actor, e.UserID, string(e.Door), e.Operation,
		string(e.Kind), e.Subject, e.Group, e.Name, string(e.Action), e.Fields, asJSON(&e.Changes))
}

func auditFields(e *model.AuditEntry) []any {
	return []any{
		&e.ID, &e.At, &e.Namespace, &e.Server, &e.ChangedServer, &e.Actor, &e.UserID, &e.Door, &e.Operation,
		&e.Kind, &e.Subject, &e.Group, &e.Name, &e.Action, &e.Fields, asJSON(&e.Changes),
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
	return logPage(tx, query, cursor, auditFields, selectAudit+` WHERE id = ?`)
}

func (tx *Tx) auditQuery(namespace string, filter model.AuditFilter) (query logQuery, err error) {
	query = newLogQuery("audit_entries", nil)
	query.matches, err = tx.auditMatches(namespace, filter)
	if filter.WithHost && err == nil {
		var ofHost []*conditions
		ofHost, err = tx.auditMatches(model.HostNamespace, filter)
		query.matches = append(query.matches, ofHost...)
	}
	if filter.Since != 0 && err == nil {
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

// auditMatches gives a condition for each index that may hold entries of the filter. No entry meets two.
// A comparison with the empty text that seems idle opens a partial index.
func (tx *Tx) auditMatches(namespace string, filter model.AuditFilter) ([]*conditions, error) {
	matching := func(condition string, args ...any) *conditions {
		match := where("namespace = ?", namespace).and(condition, args...).during(filter.Period).
			equal("actor", filter.Actor).equal("door", string(filter.Door)).equal("user_id", filter.User).
			equal("operation", filter.Operation).without("operation", filter.Hidden)
		if filter.Server != "" {
			match.and("? IN (server, changed_server)", filter.Server)
		}
		return match
	}
	subject := filter.Subject
	switch {
	case subject != "":
		matches := []*conditions{
			matching("subject = ?", subject),
			matching("changed_server = ? AND changed_server <> '' AND subject <> ?", subject, subject),
		}
		if filter.WithNames {
			matches = append(matches, matching(
				"name = ? AND name <> '' AND ? NOT IN (subject, changed_server)", subject, subject))
		}
		return matches, nil
	case filter.User != "":
		return []*conditions{matching("user_id <> ''")}, nil
	case cmp.Or(filter.Server, filter.Actor, string(filter.Door), filter.Operation) == "":
		return []*conditions{matching("operation <> ''")}, nil
	}
	matches, err := tx.auditKinds(namespace, filter)
	if filter.Server != "" {
		matches = append(matches,
			matching("changed_server = ? AND changed_server <> '' AND server <> ?", filter.Server, filter.Server))
	}
	return matches, err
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
