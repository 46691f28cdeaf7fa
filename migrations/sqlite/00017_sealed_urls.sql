-- +goose Up
-- What the masks in the URL stand for, sealed by the vault.
ALTER TABLE ai_models ADD COLUMN sealed_url BLOB;
ALTER TABLE nacos_registries ADD COLUMN sealed_url BLOB;
