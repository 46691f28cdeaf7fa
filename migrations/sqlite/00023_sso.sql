-- +goose Up
-- At most one row.
CREATE TABLE sign_in_provider (
    id            INTEGER PRIMARY KEY,
    definition    TEXT NOT NULL,
    client_secret BLOB
) STRICT;

CREATE TABLE user_links (
    issuer      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    user_id     TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    group_names TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (issuer, subject)
) STRICT;

CREATE INDEX user_links_by_user ON user_links (user_id);
