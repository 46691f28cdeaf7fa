-- +goose Up
-- Results that were over their server's budget. The body is compressed with S2, and size is what that came to.
CREATE TABLE call_results (
    seq       INTEGER PRIMARY KEY,
    id        TEXT NOT NULL,
    owner     TEXT NOT NULL,
    server_id TEXT NOT NULL,
    stored_at INTEGER NOT NULL,
    size      INTEGER NOT NULL,
    is_json   INTEGER NOT NULL,
    body      BLOB NOT NULL
) STRICT;

-- An owner has few results, so this one index finds one, sums them, and orders them by age.
CREATE INDEX call_results_by_owner ON call_results (owner, seq, size, stored_at, id);
