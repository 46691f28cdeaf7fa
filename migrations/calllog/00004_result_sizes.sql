-- +goose Up
-- The bytes that tools returned, and those left for the caller after fields and the result budget.
ALTER TABLE call_totals ADD COLUMN returned_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE call_totals ADD COLUMN sent_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE call_user_totals ADD COLUMN returned_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE call_user_totals ADD COLUMN sent_bytes INTEGER NOT NULL DEFAULT 0;
