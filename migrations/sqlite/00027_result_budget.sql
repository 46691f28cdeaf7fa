-- +goose Up
-- The most characters in one result, or 0 for no limit.
ALTER TABLE servers ADD COLUMN result_budget INTEGER NOT NULL DEFAULT 0;
