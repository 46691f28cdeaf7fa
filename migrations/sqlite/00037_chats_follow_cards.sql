-- +goose Up
-- A chat's empty name, prompt or scenario now stands for its card's, so the copies that still equal the card go.
UPDATE sessions SET sender_name = ''
WHERE sender_name = (SELECT name FROM characters c WHERE c.namespace = sessions.namespace AND c.id = character_id);
UPDATE sessions SET system_prompt = ''
WHERE system_prompt = (
    SELECT c.system_prompt FROM characters c WHERE c.namespace = sessions.namespace AND c.id = character_id);
UPDATE sessions SET scenario = ''
WHERE scenario = (SELECT c.scenario FROM characters c WHERE c.namespace = sessions.namespace AND c.id = character_id);

CREATE INDEX sessions_by_activity ON sessions (
    namespace, user_id, (CASE WHEN last_message_at = 0 THEN created_at ELSE last_message_at END), seq
);

-- Spaces around a memory's character or target kept it from being recalled.
INSERT INTO search_outdated (corpus, after_seq)
SELECT 'memories', first_seq - 1 FROM (
    SELECT min(seq) AS first_seq FROM memories
    WHERE character_name <> trim(character_name, ' 　') OR target_id <> trim(target_id, ' 　')
) padded WHERE first_seq IS NOT NULL;
UPDATE memories SET character_name = trim(character_name, ' 　'), target_id = trim(target_id, ' 　')
WHERE character_name <> trim(character_name, ' 　') OR target_id <> trim(target_id, ' 　');
