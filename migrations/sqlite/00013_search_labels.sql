-- +goose Up
-- What a search can be narrowed by. docs/search.md explains these tables.

-- labels holds the keys of the text's labels, one after another. An expires_at of 0 is never.
ALTER TABLE search_pending ADD COLUMN labels BLOB;
ALTER TABLE search_pending ADD COLUMN expires_at INTEGER NOT NULL DEFAULT 0;

-- The passages that have a label, a row for each page of passage numbers.
CREATE TABLE search_labels (
    index_name TEXT NOT NULL,
    label      BLOB NOT NULL,
    page       INTEGER NOT NULL,
    members    BLOB NOT NULL,
    PRIMARY KEY (index_name, label, page)
) STRICT, WITHOUT ROWID;

-- The passages of a page that expire. times is read only between the earliest and the latest of them.
CREATE TABLE search_expiries (
    index_name TEXT NOT NULL,
    page       INTEGER NOT NULL,
    earliest   INTEGER NOT NULL,
    latest     INTEGER NOT NULL,
    members    BLOB NOT NULL,
    times      BLOB NOT NULL,
    PRIMARY KEY (index_name, page)
) STRICT;

-- The indexes that are older than labels. Opening the database labels them.
CREATE TABLE search_unlabelled (
    index_name TEXT PRIMARY KEY
) STRICT;

INSERT INTO search_unlabelled (index_name)
SELECT name FROM (SELECT name FROM search_indexes UNION SELECT index_name FROM search_pending) indexes
WHERE name LIKE 'memories/%' OR name LIKE 'messages/%';
