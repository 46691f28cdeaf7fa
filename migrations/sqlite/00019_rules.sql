-- +goose Up
ALTER TABLE access_keys ADD COLUMN read_only INTEGER NOT NULL DEFAULT 0;

-- Switches are rules, which apply in order.
CREATE TABLE switches (
    server_id  TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    -- The pattern and what it sets, as JSON.
    definition TEXT NOT NULL,
    PRIMARY KEY (server_id, position)
) STRICT;

-- In the old table a 1 meant "left alone", so only a 0 becomes part of a rule.
INSERT INTO switches (server_id, position, definition)
SELECT server_id, row_number() OVER (PARTITION BY server_id ORDER BY tool),
    '{"tool":"' || replace(replace(tool, '\', '\\'), '"', '\"') || '"'
    || CASE enabled WHEN 0 THEN ',"enabled":false' ELSE '' END
    || CASE confirm WHEN 0 THEN ',"needsConfirm":false' ELSE '' END || '}'
FROM tool_switches;

DROP TABLE tool_switches;

-- Prefixes that a server has given an upstream's tools, which its denials and switches may still name.
CREATE TABLE former_prefixes (
    server_id TEXT NOT NULL REFERENCES servers ON DELETE CASCADE,
    upstream  TEXT NOT NULL,
    prefix    TEXT NOT NULL,
    PRIMARY KEY (server_id, upstream, prefix)
) STRICT;
