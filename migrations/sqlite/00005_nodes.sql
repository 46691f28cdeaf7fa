-- +goose Up
-- The serving processes, so that one can pass a message to the one that holds its stream.
CREATE TABLE nodes (
    id        INTEGER PRIMARY KEY,
    address   TEXT NOT NULL,
    heartbeat INTEGER NOT NULL
) STRICT;
