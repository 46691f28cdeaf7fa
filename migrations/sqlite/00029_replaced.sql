-- +goose Up
-- The id of the memory that took this one's place. Its expires_at is when that happened, which hides it.
ALTER TABLE memories ADD COLUMN replaced_by TEXT NOT NULL DEFAULT '';
