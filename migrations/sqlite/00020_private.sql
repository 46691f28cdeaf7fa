-- +goose Up
-- user_id is the person whose own the row is, and empty for one that the namespace shares. Every
-- list's index has it, so that nobody's page walks through other people's rows.
ALTER TABLE memories ADD COLUMN user_id TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN user_id TEXT NOT NULL DEFAULT '';

DROP INDEX memories_listed;
DROP INDEX memories_by_target;
DROP INDEX memories_by_character;
DROP INDEX memories_expiring;
DROP INDEX memories_pinned;
CREATE INDEX memories_listed ON memories (namespace, user_id, created_at, seq, type, expires_at);
CREATE INDEX memories_by_target ON memories (namespace, user_id, target_id, created_at, seq, type, expires_at)
    WHERE target_id <> '';
CREATE INDEX memories_by_character ON memories (namespace, user_id, character_name, created_at, seq, type, expires_at)
    WHERE character_name <> '';
CREATE INDEX memories_expiring ON memories (namespace, user_id, expires_at) WHERE expires_at > 0;
CREATE INDEX memories_pinned ON memories (namespace, user_id, target_id, character_name, created_at, seq, expires_at)
    WHERE priority = 'high';

DROP INDEX sessions_listed;
DROP INDEX sessions_archived;
DROP INDEX sessions_by_character;
CREATE INDEX sessions_listed ON sessions (namespace, user_id, created_at, seq, archived);
CREATE INDEX sessions_archived ON sessions (namespace, user_id, created_at, seq) WHERE archived = 1;
CREATE INDEX sessions_by_character ON sessions (namespace, character_id, user_id, created_at, seq);
