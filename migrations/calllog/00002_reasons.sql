-- +goose Up
-- The first line of the message as a phrase, in JSON, so that it can be shown in any language.
ALTER TABLE call_details ADD COLUMN reason TEXT;
