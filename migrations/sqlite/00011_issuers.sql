-- +goose Up
CREATE TABLE server_issuers (
    server_id  TEXT PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    -- JSON, and null once OAuth is turned off: the row stays, so that an apply does not undo that unasked.
    definition TEXT NOT NULL,
    by_hand    INTEGER NOT NULL
) STRICT;
