-- +goose Up
-- How many of an index's deleted passages have had their terms taken out of its blocks.
ALTER TABLE search_indexes ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;
