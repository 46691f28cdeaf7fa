-- +goose Up
-- In each table, user_id is empty unless a person acted. No foreign key: history outlives a user.
ALTER TABLE imports ADD COLUMN user_id TEXT NOT NULL DEFAULT '';

ALTER TABLE audit_entries ADD COLUMN user_id TEXT NOT NULL DEFAULT '';
-- What is older than a user was done by a deleted one of the same name.
UPDATE audit_entries SET user_id = coalesce((
    SELECT users.id FROM users WHERE users.name = substr(actor, 6) AND users.created_at <= audit_entries.at), '')
WHERE substr(actor, 1, 5) = 'user:';
CREATE INDEX audit_entries_by_user ON audit_entries (namespace, user_id, id) WHERE user_id <> '';

CREATE TABLE token_usage_by_user (
    namespace        TEXT NOT NULL REFERENCES namespaces ON DELETE CASCADE,
    model            TEXT NOT NULL,
    day              TEXT NOT NULL,
    user_id          TEXT NOT NULL DEFAULT '',
    input_tokens     INTEGER NOT NULL,
    output_tokens    INTEGER NOT NULL,
    requests         INTEGER NOT NULL,
    unknown_requests INTEGER NOT NULL,
    cost             REAL NOT NULL,
    PRIMARY KEY (namespace, model, day, user_id)
) STRICT;

INSERT INTO token_usage_by_user (namespace, model, day, input_tokens, output_tokens, requests, unknown_requests, cost)
SELECT namespace, model, day, input_tokens, output_tokens, requests, unknown_requests, cost FROM token_usage;
DROP TABLE token_usage;
ALTER TABLE token_usage_by_user RENAME TO token_usage;
CREATE INDEX token_usage_by_day ON token_usage (namespace, day, model);
