-- +goose Up
CREATE TABLE upstreams (
    id             TEXT PRIMARY KEY,
    namespace      TEXT NOT NULL REFERENCES namespaces,
    name           TEXT NOT NULL,
    -- The command or URL with its secrets masked, as JSON.
    definition     TEXT NOT NULL,
    credentials    BLOB,
    generation     INTEGER NOT NULL,
    revision       INTEGER NOT NULL,
    applied_digest TEXT NOT NULL,
    listed_at      INTEGER NOT NULL,
    problem        TEXT NOT NULL,
    created_at     INTEGER NOT NULL,
    updated_at     INTEGER NOT NULL,
    -- Its capabilities and lists as last fetched, as JSON.
    offer          TEXT NOT NULL,
    UNIQUE (namespace, name)
) STRICT;

-- By name and with no foreign key, because an old release may outlive the upstream.
ALTER TABLE bindings ADD COLUMN upstream TEXT;
CREATE INDEX bindings_by_upstream ON bindings (upstream, server_id, release_number) WHERE upstream IS NOT NULL;
