-- +goose Up
-- An index is named "corpus/namespace". docs/search.md explains how these tables work together.

-- The newest texts, one row each. backlog is the bytes waiting up to and including the row.
CREATE TABLE search_pending (
    index_name TEXT NOT NULL,
    backlog    INTEGER NOT NULL,
    id         TEXT NOT NULL,
    analyzed   BLOB NOT NULL,
    PRIMARY KEY (index_name, backlog)
) STRICT;

-- The totals leave out pending and deleted passages.
CREATE TABLE search_indexes (
    name         TEXT PRIMARY KEY,
    next_passage INTEGER NOT NULL,
    passages     INTEGER NOT NULL,
    tokens       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE search_passages (
    index_name TEXT NOT NULL,
    passage    INTEGER NOT NULL,
    id         TEXT NOT NULL,
    start_byte INTEGER NOT NULL,
    end_byte   INTEGER NOT NULL,
    tokens     INTEGER NOT NULL,
    PRIMARY KEY (index_name, passage)
) STRICT, WITHOUT ROWID;

CREATE INDEX search_passages_by_id ON search_passages (index_name, id);

-- A bitmap of deleted passages, whose postings stay until their segment is merged.
CREATE TABLE search_deleted (
    index_name TEXT NOT NULL,
    page       INTEGER NOT NULL,
    bits       BLOB NOT NULL,
    PRIMARY KEY (index_name, page)
) STRICT, WITHOUT ROWID;

CREATE TABLE search_segments (
    id            INTEGER PRIMARY KEY,
    index_name    TEXT NOT NULL,
    level         INTEGER NOT NULL,
    first_passage INTEGER NOT NULL,
    UNIQUE (index_name, level, first_passage)
) STRICT;

CREATE TABLE search_blocks (
    segment    INTEGER NOT NULL REFERENCES search_segments (id) ON DELETE CASCADE,
    first_term BLOB NOT NULL,
    last_term  BLOB NOT NULL,
    postings   BLOB NOT NULL,
    PRIMARY KEY (segment, last_term)
) STRICT;
