-- +goose Up
-- Totals count tool calls alone, and hold a histogram of any fineness as "micros:calls " for each duration.
-- What is already counted keeps its coarse buckets, each at its middle, with the least that its slowest call took.
CREATE TABLE tool_totals (
    span           INTEGER NOT NULL,
    start          INTEGER NOT NULL,
    namespace      TEXT NOT NULL,
    server         TEXT NOT NULL,
    tool           TEXT NOT NULL,
    calls          INTEGER NOT NULL,
    errors         INTEGER NOT NULL,
    micros         INTEGER NOT NULL,
    slowest        INTEGER NOT NULL,
    returned_bytes INTEGER NOT NULL,
    sent_bytes     INTEGER NOT NULL,
    latencies      TEXT NOT NULL,
    PRIMARY KEY (span, start, namespace, server, tool)
) STRICT, WITHOUT ROWID;

INSERT INTO tool_totals SELECT span, start, namespace, server, tool,
    b0 + b1 + b2 + b3 + b4 + b5 + b6 + b7 + b8 + b9 + b10 + b11 + b12 + b13 + b14 + b15 + b16, errors, micros,
    CASE WHEN b16 > 0 THEN 30000000 WHEN b15 > 0 THEN 10000000 WHEN b14 > 0 THEN 5000000
        WHEN b13 > 0 THEN 2500000 WHEN b12 > 0 THEN 1000000 WHEN b11 > 0 THEN 500000
        WHEN b10 > 0 THEN 250000 WHEN b9 > 0 THEN 100000 WHEN b8 > 0 THEN 50000
        WHEN b7 > 0 THEN 25000 WHEN b6 > 0 THEN 10000 WHEN b5 > 0 THEN 5000
        WHEN b4 > 0 THEN 2500 WHEN b3 > 0 THEN 1000 WHEN b2 > 0 THEN 500
        WHEN b1 > 0 THEN 250 ELSE 0 END,
    returned_bytes, sent_bytes,
    '125:' || b0 || ' 375:' || b1 || ' 750:' || b2 || ' 1750:' || b3 ||
        ' 3750:' || b4 || ' 7500:' || b5 || ' 17500:' || b6 || ' 37500:' || b7 ||
        ' 75000:' || b8 || ' 175000:' || b9 || ' 375000:' || b10 || ' 750000:' || b11 ||
        ' 1750000:' || b12 || ' 3750000:' || b13 || ' 7500000:' || b14 || ' 20000000:' || b15 ||
        ' 30000000:' || b16
FROM call_totals WHERE server <> '' AND tool NOT LIKE 'upstream:%';
UPDATE tool_totals SET slowest = micros / calls WHERE slowest * calls < micros;
DROP TABLE call_totals;

CREATE TABLE tool_user_totals (
    user_id        TEXT NOT NULL,
    span           INTEGER NOT NULL,
    start          INTEGER NOT NULL,
    namespace      TEXT NOT NULL,
    server         TEXT NOT NULL,
    tool           TEXT NOT NULL,
    calls          INTEGER NOT NULL,
    errors         INTEGER NOT NULL,
    micros         INTEGER NOT NULL,
    slowest        INTEGER NOT NULL,
    returned_bytes INTEGER NOT NULL,
    sent_bytes     INTEGER NOT NULL,
    latencies      TEXT NOT NULL,
    PRIMARY KEY (user_id, span, start, namespace, server, tool)
) STRICT, WITHOUT ROWID;

INSERT INTO tool_user_totals SELECT user_id, span, start, namespace, server, tool,
    b0 + b1 + b2 + b3 + b4 + b5 + b6 + b7 + b8 + b9 + b10 + b11 + b12 + b13 + b14 + b15 + b16, errors, micros,
    CASE WHEN b16 > 0 THEN 30000000 WHEN b15 > 0 THEN 10000000 WHEN b14 > 0 THEN 5000000
        WHEN b13 > 0 THEN 2500000 WHEN b12 > 0 THEN 1000000 WHEN b11 > 0 THEN 500000
        WHEN b10 > 0 THEN 250000 WHEN b9 > 0 THEN 100000 WHEN b8 > 0 THEN 50000
        WHEN b7 > 0 THEN 25000 WHEN b6 > 0 THEN 10000 WHEN b5 > 0 THEN 5000
        WHEN b4 > 0 THEN 2500 WHEN b3 > 0 THEN 1000 WHEN b2 > 0 THEN 500
        WHEN b1 > 0 THEN 250 ELSE 0 END,
    returned_bytes, sent_bytes,
    '125:' || b0 || ' 375:' || b1 || ' 750:' || b2 || ' 1750:' || b3 ||
        ' 3750:' || b4 || ' 7500:' || b5 || ' 17500:' || b6 || ' 37500:' || b7 ||
        ' 75000:' || b8 || ' 175000:' || b9 || ' 375000:' || b10 || ' 750000:' || b11 ||
        ' 1750000:' || b12 || ' 3750000:' || b13 || ' 7500000:' || b14 || ' 20000000:' || b15 ||
        ' 30000000:' || b16
FROM call_user_totals WHERE server <> '' AND tool NOT LIKE 'upstream:%';
UPDATE tool_user_totals SET slowest = micros / calls WHERE slowest * calls < micros;
DROP TABLE call_user_totals;

CREATE INDEX tool_user_totals_by_age ON tool_user_totals (span, start);
