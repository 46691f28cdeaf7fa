-- +goose Up
-- Search by meaning. docs/search.md explains these tables.

-- A namespace's embedding model. options, calibration and problem are JSON.
CREATE TABLE search_settings (
    namespace   TEXT PRIMARY KEY REFERENCES namespaces,
    model_seq   INTEGER NOT NULL REFERENCES ai_models (seq) ON DELETE CASCADE,
    options     TEXT NOT NULL,
    -- A new generation makes every vector again.
    generation  TEXT NOT NULL,
    calibration TEXT NOT NULL DEFAULT '{}',
    problem     TEXT NOT NULL DEFAULT '{}'
) STRICT;

-- How far an index's vectors are made. The passages from next_passage on are the queue.
CREATE TABLE search_builds (
    index_name   TEXT PRIMARY KEY REFERENCES search_indexes (name) ON DELETE CASCADE,
    id           TEXT NOT NULL,
    space        TEXT NOT NULL,
    next_passage INTEGER NOT NULL,
    -- Until then, one process is at work on the next passages.
    held_until   INTEGER NOT NULL
) STRICT;

CREATE TABLE search_vectors (
    index_name TEXT NOT NULL,
    passage    INTEGER NOT NULL,
    vector     BLOB NOT NULL,
    PRIMARY KEY (index_name, passage),
    FOREIGN KEY (index_name, passage) REFERENCES search_passages (index_name, passage) ON DELETE CASCADE
) STRICT;
