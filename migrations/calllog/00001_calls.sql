-- +goose Up
-- What many calls have in common is stored once. That keeps a call's row a few integers, and
-- lets one index serve every filter. The id is a hash of the other columns.
CREATE TABLE call_kinds (
    id        INTEGER PRIMARY KEY,
    namespace TEXT NOT NULL,
    server    TEXT NOT NULL,
    tool      TEXT NOT NULL,
    actor     TEXT NOT NULL,
    door      TEXT NOT NULL,
    outcome   TEXT NOT NULL
) STRICT;

CREATE TABLE calls (
    id     INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL,
    kind   INTEGER NOT NULL,
    micros INTEGER NOT NULL
) STRICT;

CREATE INDEX calls_by_kind ON calls (kind);

-- Only for calls that failed or whose server keeps bodies.
CREATE TABLE call_details (
    id        INTEGER PRIMARY KEY,
    message   TEXT NOT NULL,
    arguments TEXT NOT NULL,
    result    TEXT NOT NULL
) STRICT;

-- Calls are numbered as they end but filtered by when they began. These two tables turn a time
-- into a bound on ids, for a row a batch instead of an index entry a call.
-- The first call that began at or after a time is not before the next floor's id.
CREATE TABLE call_floors (at INTEGER PRIMARY KEY, id INTEGER NOT NULL) STRICT;
-- The last call that began at or before a time is not after the previous ceiling's id.
CREATE TABLE call_ceilings (at INTEGER PRIMARY KEY, id INTEGER NOT NULL) STRICT;

-- Totals for each minute and hour (span, in milliseconds), so that charts never scan calls.
CREATE TABLE call_totals (
    span      INTEGER NOT NULL,
    start     INTEGER NOT NULL,
    namespace TEXT NOT NULL,
    server    TEXT NOT NULL,
    tool      TEXT NOT NULL,
    errors    INTEGER NOT NULL,
    micros    INTEGER NOT NULL,
    -- How many calls fell in each of model.LatencyBounds, and then beyond the last.
    b0 INTEGER NOT NULL, b1 INTEGER NOT NULL, b2 INTEGER NOT NULL, b3 INTEGER NOT NULL,
    b4 INTEGER NOT NULL, b5 INTEGER NOT NULL, b6 INTEGER NOT NULL, b7 INTEGER NOT NULL,
    b8 INTEGER NOT NULL, b9 INTEGER NOT NULL, b10 INTEGER NOT NULL, b11 INTEGER NOT NULL,
    b12 INTEGER NOT NULL, b13 INTEGER NOT NULL, b14 INTEGER NOT NULL, b15 INTEGER NOT NULL,
    b16 INTEGER NOT NULL,
    PRIMARY KEY (span, start, namespace, server, tool)
) STRICT, WITHOUT ROWID;
