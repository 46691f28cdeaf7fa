-- +goose Up
-- Empty unless the actor is a person. A name can be used again, and an id cannot.
ALTER TABLE call_kinds ADD COLUMN user_id TEXT NOT NULL DEFAULT '';

-- call_totals again for each person, apart, so that everybody's charts read no more rows than before.
CREATE TABLE call_user_totals (
    user_id   TEXT NOT NULL,
    span      INTEGER NOT NULL,
    start     INTEGER NOT NULL,
    namespace TEXT NOT NULL,
    server    TEXT NOT NULL,
    tool      TEXT NOT NULL,
    errors    INTEGER NOT NULL,
    micros    INTEGER NOT NULL,
    b0 INTEGER NOT NULL, b1 INTEGER NOT NULL, b2 INTEGER NOT NULL, b3 INTEGER NOT NULL,
    b4 INTEGER NOT NULL, b5 INTEGER NOT NULL, b6 INTEGER NOT NULL, b7 INTEGER NOT NULL,
    b8 INTEGER NOT NULL, b9 INTEGER NOT NULL, b10 INTEGER NOT NULL, b11 INTEGER NOT NULL,
    b12 INTEGER NOT NULL, b13 INTEGER NOT NULL, b14 INTEGER NOT NULL, b15 INTEGER NOT NULL,
    b16 INTEGER NOT NULL,
    PRIMARY KEY (user_id, span, start, namespace, server, tool)
) STRICT, WITHOUT ROWID;

CREATE INDEX call_user_totals_by_age ON call_user_totals (span, start);
