-- +goose Up
CREATE TABLE tool_specs (
    id         TEXT PRIMARY KEY,
    namespace  TEXT NOT NULL REFERENCES namespaces,
    group_name TEXT NOT NULL,
    name       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    -- A deleted spec stays while an old release pins one of its versions.
    deleted    INTEGER NOT NULL,
    UNIQUE (namespace, group_name, name)
) STRICT;

CREATE INDEX tool_specs_listed ON tool_specs (namespace, deleted, group_name, name, id);

CREATE TABLE tool_spec_versions (
    spec_id      TEXT NOT NULL REFERENCES tool_specs ON DELETE CASCADE,
    version      INTEGER NOT NULL,
    description  TEXT NOT NULL,
    input_schema TEXT NOT NULL,
    annotations  TEXT NOT NULL,
    saved_at     INTEGER NOT NULL,
    saved_by     TEXT NOT NULL,
    PRIMARY KEY (spec_id, version)
) STRICT;

CREATE TABLE servers (
    id             TEXT PRIMARY KEY,
    namespace      TEXT NOT NULL REFERENCES namespaces,
    unique_key     TEXT NOT NULL UNIQUE,
    name           TEXT NOT NULL,
    description    TEXT NOT NULL,
    log_bodies     INTEGER NOT NULL,
    tool_search    INTEGER NOT NULL,
    live_release   INTEGER NOT NULL,
    revision       INTEGER NOT NULL,
    applied_digest TEXT NOT NULL,
    created_at     INTEGER NOT NULL,
    updated_at     INTEGER NOT NULL
) STRICT;

CREATE INDEX servers_by_namespace ON servers (namespace, id);

-- One row that rises with any server's revision, so that other processes poll a single value.
CREATE TABLE catalog_clock (tick INTEGER NOT NULL) STRICT;
INSERT INTO catalog_clock VALUES (0);

-- Release 0 is the draft.
CREATE TABLE releases (
    server_id  TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    note       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    created_by TEXT NOT NULL,
    PRIMARY KEY (server_id, number)
) STRICT;

CREATE TABLE bindings (
    server_id      TEXT NOT NULL,
    release_number INTEGER NOT NULL,
    position       INTEGER NOT NULL,
    spec_id        TEXT,
    spec_version   INTEGER,
    -- The route rule with its secrets masked, or the selector, as JSON.
    definition     TEXT NOT NULL,
    credentials    BLOB,
    PRIMARY KEY (server_id, release_number, position),
    FOREIGN KEY (server_id, release_number) REFERENCES releases ON DELETE CASCADE,
    FOREIGN KEY (spec_id, spec_version) REFERENCES tool_spec_versions
) STRICT;

CREATE INDEX bindings_by_spec ON bindings (spec_id, spec_version);

CREATE TABLE access_keys (
    id              TEXT PRIMARY KEY,
    server_id       TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    name            TEXT NOT NULL,
    hash            BLOB NOT NULL,
    scopes          TEXT NOT NULL,
    tools           TEXT NOT NULL,
    expires_at      INTEGER NOT NULL,
    rate_per_minute INTEGER NOT NULL,
    applied         INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    last_used_at    INTEGER NOT NULL,
    revoked_at      INTEGER NOT NULL,
    UNIQUE (server_id, hash)
) STRICT;

CREATE TABLE tool_switches (
    server_id TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    tool      TEXT NOT NULL,
    enabled   INTEGER NOT NULL,
    confirm   INTEGER NOT NULL,
    PRIMARY KEY (server_id, tool)
) STRICT;
