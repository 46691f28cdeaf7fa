-- +goose Up
-- The version of each tool and prompt, and of the instructions, that was last approved, as JSON.
ALTER TABLE upstreams ADD COLUMN approved TEXT NOT NULL DEFAULT '{}';

CREATE TABLE upstream_changes (
    upstream_id TEXT NOT NULL REFERENCES upstreams ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    -- What changed and when, with both versions, as JSON.
    change      TEXT NOT NULL,
    PRIMARY KEY (upstream_id, number)
) STRICT;
