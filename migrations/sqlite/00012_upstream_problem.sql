-- +goose Up
-- The message id and parameters of the problem, so that it can be translated. One without an id is shown as it is.
ALTER TABLE upstreams ADD COLUMN problem_id TEXT NOT NULL DEFAULT '';
ALTER TABLE upstreams ADD COLUMN problem_params TEXT NOT NULL DEFAULT '[]';
