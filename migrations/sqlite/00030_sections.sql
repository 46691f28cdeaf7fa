-- +goose Up
-- Documents are now split at their headings, and messages hold their sender's name. Opening the database indexes
-- the older ones again, in the order of seq.
CREATE TABLE search_outdated (
    corpus    TEXT PRIMARY KEY,
    after_seq INTEGER NOT NULL
) STRICT;

INSERT INTO search_outdated (corpus, after_seq) SELECT 'documents', 0 WHERE EXISTS (SELECT 1 FROM documents);
INSERT INTO search_outdated (corpus, after_seq) SELECT 'messages', 0 WHERE EXISTS (SELECT 1 FROM messages);
