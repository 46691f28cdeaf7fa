-- +goose Up
-- A context finds its pinned memories without reading those of other characters, or the expired.
DROP INDEX memories_pinned;
CREATE INDEX memories_pinned ON memories (namespace, target_id, character_name, created_at, seq, expires_at)
    WHERE priority = 'high';
