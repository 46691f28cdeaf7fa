-- +goose Up
CREATE TABLE connections (
    id             TEXT PRIMARY KEY,
    namespace      TEXT NOT NULL REFERENCES namespaces,
    name           TEXT NOT NULL,
    definition     TEXT NOT NULL,
    client_secret  BLOB,
    revision       INTEGER NOT NULL,
    applied_digest TEXT NOT NULL,
    UNIQUE (namespace, name)
) STRICT;

-- owner is a user's id, or empty for the team. user_id repeats it, so that the row ends with the user.
CREATE TABLE connection_grants (
    connection_id TEXT NOT NULL REFERENCES connections ON DELETE CASCADE,
    owner         TEXT NOT NULL,
    user_id       TEXT REFERENCES users ON DELETE CASCADE,
    id            TEXT NOT NULL,
    version       INTEGER NOT NULL,
    sealed        BLOB NOT NULL,
    origins       TEXT NOT NULL,
    lapsed        INTEGER NOT NULL,
    wanted_scopes TEXT NOT NULL,
    leased_until  INTEGER NOT NULL,
    connected_at  INTEGER NOT NULL,
    PRIMARY KEY (connection_id, owner)
) STRICT;
CREATE INDEX connection_grants_by_user ON connection_grants (user_id);

-- OAuth sign-ins that have begun. A person has at most one for each connection.
CREATE TABLE connection_sign_ins (
    connection_id TEXT NOT NULL REFERENCES connections ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    state_hash    BLOB NOT NULL UNIQUE,
    sealed        BLOB NOT NULL,
    expires_at    INTEGER NOT NULL,
    PRIMARY KEY (user_id, connection_id)
) STRICT;
CREATE INDEX connection_sign_ins_by_connection ON connection_sign_ins (connection_id);

-- Rises with every change to a connection or a grant.
ALTER TABLE catalog_clock ADD COLUMN connections INTEGER NOT NULL DEFAULT 0;
