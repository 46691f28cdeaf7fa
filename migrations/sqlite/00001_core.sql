-- +goose Up
-- "CTFL": restore recognises a Catflap database by content.
PRAGMA application_id = 1129596492;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE namespaces (
    name        TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;

INSERT INTO namespaces VALUES ('', '', unixepoch() * 1000);

-- No foreign keys: the trail outlives what it describes.
CREATE TABLE audit_entries (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    namespace TEXT NOT NULL,
    server    TEXT NOT NULL,
    actor     TEXT NOT NULL,
    door      TEXT NOT NULL,
    operation TEXT NOT NULL,
    subject   TEXT NOT NULL,
    fields    TEXT NOT NULL
) STRICT;

CREATE INDEX audit_entries_by_namespace ON audit_entries (namespace, id);
