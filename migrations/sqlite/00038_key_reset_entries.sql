-- +goose Up
-- A reset of the secret key concerns the installation, like a restore.
UPDATE audit_entries SET namespace = '*' WHERE operation = 'secret-key reset';
