-- +goose Up
-- The tool that gave the result, as SOURCE/NAME. Only a caller who may still call it reads the result.
ALTER TABLE call_results ADD COLUMN tool TEXT NOT NULL DEFAULT '';
