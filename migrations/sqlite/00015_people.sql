-- +goose Up
-- A JSON list of names. A group is nothing but the users who have its name.
ALTER TABLE users ADD COLUMN group_names TEXT NOT NULL DEFAULT '[]';
ALTER TABLE users ADD COLUMN disabled INTEGER NOT NULL DEFAULT 0;

-- Rises when a user's rights may have changed, so that other changes do not read every user again.
ALTER TABLE catalog_clock ADD COLUMN people INTEGER NOT NULL DEFAULT 0;

CREATE TABLE server_access (
    server_id TEXT PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    rules     TEXT NOT NULL,
    by_hand   INTEGER NOT NULL
) STRICT;

-- Empty for a key that belongs to nobody. No foreign key: a deleted user's keys stay, revoked, so
-- that restoring a backup does not revive them.
ALTER TABLE access_keys ADD COLUMN user_id TEXT NOT NULL DEFAULT '';
CREATE INDEX access_keys_by_user ON access_keys (user_id);

CREATE TABLE invitations (
    id          TEXT PRIMARY KEY,
    token_hash  BLOB NOT NULL UNIQUE,
    user_name   TEXT NOT NULL,
    role        TEXT NOT NULL,
    group_names TEXT NOT NULL,
    created_by  TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;
