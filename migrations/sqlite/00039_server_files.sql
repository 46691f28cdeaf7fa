-- +goose Up
-- The configuration files that name a server. Only the one that made it may prune it.
CREATE TABLE server_files (
    server_id  TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    file       TEXT NOT NULL,
    unique_key TEXT NOT NULL,
    made       INTEGER NOT NULL,
    PRIMARY KEY (server_id, file)
) STRICT;

-- A server's openapi entries as they were last applied, for exports.
CREATE TABLE server_documents (
    server_id TEXT NOT NULL PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    documents TEXT NOT NULL
) STRICT;
