-- +goose Up
-- A temperature may be unset, and is then not sent. SQLite cannot take NOT NULL off a column.
ALTER TABLE ai_models RENAME COLUMN temperature TO former_temperature;
ALTER TABLE ai_models ADD COLUMN temperature REAL;
UPDATE ai_models SET temperature = former_temperature;
ALTER TABLE ai_models DROP COLUMN former_temperature;

ALTER TABLE ai_models ADD COLUMN context_size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ai_models ADD COLUMN extra_body TEXT;
