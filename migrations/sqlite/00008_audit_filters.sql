-- +goose Up
-- Every write pays for each index here, so one of them serves four filters: see Tx.auditKinds.
CREATE INDEX audit_entries_by_kind ON audit_entries (namespace, server, actor, door, operation, id);
CREATE INDEX audit_entries_by_subject ON audit_entries (namespace, subject, id);
CREATE INDEX audit_entries_by_time ON audit_entries (at);

-- Without statistics SQLite prefers this narrow index even to one that fits a filter. The
-- condition is always true, and keeps it for the queries that spell it out.
DROP INDEX audit_entries_by_namespace;
CREATE INDEX audit_entries_by_namespace ON audit_entries (namespace, id) WHERE operation <> '';
