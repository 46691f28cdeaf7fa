-- +goose Up
-- A person's consent that one client may use one server. Its tokens are signed, and not stored.
CREATE TABLE authorizations (
    id             TEXT PRIMARY KEY,
    user_id        TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    server_id      TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    client_id      TEXT NOT NULL,
    client_name    TEXT NOT NULL,
    redirect_uri   TEXT NOT NULL,
    scopes         TEXT NOT NULL,
    code_challenge TEXT NOT NULL,
    generation     INTEGER NOT NULL,
    revoked        INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    refreshed_at   INTEGER NOT NULL,
    expires_at     INTEGER NOT NULL
) STRICT;
CREATE INDEX authorizations_by_user ON authorizations (user_id);
CREATE INDEX authorizations_by_server ON authorizations (server_id);
CREATE INDEX authorizations_by_expiry ON authorizations (expires_at);
CREATE INDEX authorizations_by_revoked ON authorizations (revoked, expires_at);
