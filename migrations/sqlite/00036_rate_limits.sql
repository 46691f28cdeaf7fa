-- +goose Up
-- The rate limits that are partly used, by which nodes count together. full_at is in nanoseconds.
CREATE TABLE rate_limits (
    id      TEXT PRIMARY KEY,
    full_at INTEGER NOT NULL
) STRICT;
CREATE INDEX rate_limits_by_time ON rate_limits (full_at);
