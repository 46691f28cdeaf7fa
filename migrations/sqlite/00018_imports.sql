-- +goose Up
-- A large import is stored in many transactions. Its rows here say how to take it back, and go when it is complete.

CREATE TABLE imports (
    namespace  TEXT PRIMARY KEY,
    id         TEXT NOT NULL,
    -- 0 once it is being taken back.
    renewed_at INTEGER NOT NULL
) STRICT;

-- records is a JSON list of what one transaction created or replaced.
CREATE TABLE import_slices (
    import_id TEXT NOT NULL,
    position  INTEGER NOT NULL,
    records   TEXT NOT NULL,
    PRIMARY KEY (import_id, position)
) STRICT;
