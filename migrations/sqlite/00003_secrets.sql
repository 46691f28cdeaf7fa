-- +goose Up
-- One row. It tells the right secret key from a wrong one without disclosing it.
CREATE TABLE vault (
    key_id BLOB NOT NULL,
    -- Stands in for the key in signatures while the key is lost.
    seed   BLOB NOT NULL
) STRICT;

-- The secret key, encrypted under the backup token and under each administrator's password.
CREATE TABLE key_wraps (
    holder TEXT PRIMARY KEY,
    wrap   BLOB NOT NULL
) STRICT;
