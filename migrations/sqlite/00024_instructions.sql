-- +goose Up
ALTER TABLE servers ADD COLUMN instructions TEXT NOT NULL DEFAULT '';
