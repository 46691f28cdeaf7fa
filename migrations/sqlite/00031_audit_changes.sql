-- +goose Up
ALTER TABLE audit_entries ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE audit_entries ADD COLUMN action TEXT NOT NULL DEFAULT '';
ALTER TABLE audit_entries ADD COLUMN group_name TEXT NOT NULL DEFAULT '';
-- The name of an agent's record, whose subject is its id.
ALTER TABLE audit_entries ADD COLUMN name TEXT NOT NULL DEFAULT '';
-- The server that was changed; the column server is the one that the change came through.
ALTER TABLE audit_entries ADD COLUMN changed_server TEXT NOT NULL DEFAULT '';
ALTER TABLE audit_entries ADD COLUMN changes TEXT NOT NULL DEFAULT '[]';

-- An edit of a server had "KEY: detail" as its subject.
UPDATE audit_entries SET changed_server = coalesce((
    SELECT unique_key FROM servers WHERE servers.namespace = audit_entries.namespace
    AND substr(subject || ': ', 1, length(unique_key) + 2) = unique_key || ': '), '')
WHERE operation LIKE 'registry_%' AND operation NOT LIKE '%upstream'
    AND operation NOT LIKE '%namespace' AND operation NOT LIKE '%connection';

-- What concerns the installation belongs to no one namespace.
UPDATE audit_entries SET namespace = '*'
WHERE operation LIKE 'account_%' OR operation LIKE 'registry_%backup%' OR operation IN (
    'backup', 'restore', 'registry_save_namespace', 'registry_delete_namespace', 'registry_set_call_retention');

CREATE INDEX audit_entries_by_name ON audit_entries (namespace, name, id) WHERE name <> '';
CREATE INDEX audit_entries_by_changed_server ON audit_entries (namespace, changed_server, id) WHERE changed_server <> '';
