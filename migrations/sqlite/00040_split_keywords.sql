-- +goose Up
-- Keys that were typed with Chinese commas between them were stored as one. Such a list is split at all its commas.
-- Left alone are imports that were never edited, and lists with a pattern, a macro's arguments or a JSON escape.

UPDATE book_entries SET keywords = '["' || replace(trim(replace(replace(
    replace(replace(replace(substr(keywords, 3, length(keywords) - 4), '","', ','), '，', ','), '、', ','),
    ', ', ','), ',,', ','), ', '), ',', '","') || '"]'
WHERE (keywords LIKE '%，%' OR keywords LIKE '%、%') AND trim(keywords, '[]",，、 ') <> ''
    AND use_regex = 0 AND (extra IS NULL OR revision > 1)
    AND keywords NOT LIKE '%"/%' AND keywords NOT LIKE '%{{%:%' AND replace(keywords, '\', '') = keywords;

UPDATE book_entries SET secondary_keys = '["' || replace(trim(replace(replace(
    replace(replace(replace(substr(secondary_keys, 3, length(secondary_keys) - 4), '","', ','), '，', ','), '、', ','),
    ', ', ','), ',,', ','), ', '), ',', '","') || '"]'
WHERE (secondary_keys LIKE '%，%' OR secondary_keys LIKE '%、%') AND trim(secondary_keys, '[]",，、 ') <> ''
    AND use_regex = 0 AND (extra IS NULL OR revision > 1)
    AND secondary_keys NOT LIKE '%"/%' AND secondary_keys NOT LIKE '%{{%:%' AND replace(secondary_keys, '\', '') = secondary_keys;
