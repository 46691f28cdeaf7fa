-- +goose Up
-- The operations of a server's OpenAPI documents that the next import must not bring in unasked.
CREATE TABLE left_out_operations (
    server_id TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    document  TEXT NOT NULL,
    name      TEXT NOT NULL,
    ruled_out INTEGER NOT NULL,
    PRIMARY KEY (server_id, document, name)
) STRICT;
