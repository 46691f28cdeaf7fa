-- +goose Up
-- The release that was live when this one was published; after a rollback, that is not the one before it.
ALTER TABLE releases ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0;

UPDATE releases SET replaced = number - 1 WHERE number > 0;
