-- +goose Up
-- NekoBot's prices are for a million tokens, and were imported as for a thousand. extra holds what the import read.
-- A price is mended if its model has not been edited, or if it is still the number that was read.
-- The revision stays, so that the next import does not take this for an edit.

CREATE TABLE imported_prices (
    seq          INTEGER NOT NULL,
    as_imported  INTEGER NOT NULL,
    input_price  TEXT,
    output_price TEXT
) STRICT;

-- PostgreSQL refuses to read JSON that has an escaped NUL anywhere in it.
INSERT INTO imported_prices
SELECT seq,
    CASE WHEN CAST(source -> 'import' -> 'revision' AS VARCHAR) = CAST(revision AS VARCHAR) THEN 1 ELSE 0 END,
    CAST(source -> 'nekobot' -> 'input_price' AS VARCHAR),
    CAST(source -> 'nekobot' -> 'output_price' AS VARCHAR)
FROM (
    SELECT seq, revision, json(replace(extra, 'u0000', 'u0020')) AS source
    FROM ai_models WHERE extra LIKE '{"nekobot":%'
) AS imported;

UPDATE ai_models SET input_price = input_price / 1000 WHERE EXISTS (
    SELECT 1 FROM imported_prices i WHERE i.seq = ai_models.seq AND CASE
        WHEN i.as_imported = 1 THEN TRUE
        WHEN substr(i.input_price, 1, 1) BETWEEN '0' AND '9'
            THEN abs(CAST(i.input_price AS REAL) - ai_models.input_price) < 1e-12
    END
);

UPDATE ai_models SET output_price = output_price / 1000 WHERE EXISTS (
    SELECT 1 FROM imported_prices i WHERE i.seq = ai_models.seq AND CASE
        WHEN i.as_imported = 1 THEN TRUE
        WHEN substr(i.output_price, 1, 1) BETWEEN '0' AND '9'
            THEN abs(CAST(i.output_price AS REAL) - ai_models.output_price) < 1e-12
    END
);

DROP TABLE imported_prices;
