package db

import "github.com/catflap/catflap/db/model"

func characterSummaryCells(c *model.CharacterSummary) []cell {
	return []cell{
		stored("name", &c.Name), stored("description", &c.Description), stored("personality", &c.Personality),
		stored("scenario", &c.Scenario), stored("tags", asJSON(&c.Tags)),
		computed("EXISTS (SELECT 1 FROM avatars WHERE character_seq = seq)", &c.HasAvatar),
	}
}

var (
	characterSummaries = newTable("characters", model.Kind("character"), "namespace", characterSummaryCells)
	characters         = newTable("characters", model.Kind("character"), "namespace", func(c *model.Character) []cell {
		return append(characterSummaryCells(&c.CharacterSummary),
			stored("system_prompt", &c.SystemPrompt), stored("first_message", &c.FirstMessage),
			stored("rules", asJSON(&c.Rules)), stored("nickname", &c.Nickname),
			stored("alternate_greetings", asJSON(&c.AlternateGreetings)), stored("example_dialogue",
				&c.ExampleDialogue),
			stored("post_history_instructions", &c.PostHistoryInstructions),
			stored("basic_info", &c.BasicInfo), stored("response_format", &c.ResponseFormat))
	})
)

// Characters returns a page of a namespace's characters, and their number. tag may be empty.
func (tx *Tx) Characters(namespace, tag string, listing model.Listing) ([]model.CharacterSummary, int, error) {
	return characterSummaries.list(tx, namespace, matching("name", listing).tagged(tag), listing)
}

// Character finds one character.
func (tx *Tx) Character(namespace, id string) (model.Character, error) {
	return characters.get(tx, namespace, id)
}

func (tx *Tx) characterSeq(namespace, id string) (int64, error) {
	seq, err := one(tx, column[int64], `SELECT seq FROM characters WHERE namespace = ? AND id = ?`, namespace, id)
	return seq, orMissing(err, characters.kind, id)
}

// SaveCharacter creates or replaces a character. One that is renamed keeps its memories.
func (tx *Tx) SaveCharacter(c *model.Character) error {
	if err := tx.carryMemories(c); err != nil {
		return err
	}
	return characters.save(tx, c.Namespace, c)
}

// soleBooks selects the books whose only character has the given seq.
const soleBooks = `SELECT book_seq FROM book_characters own WHERE character_seq = ? AND NOT EXISTS (
	SELECT 1 FROM book_characters other WHERE other.book_seq = own.book_seq
		AND other.character_seq <> own.character_seq)`

// CharacterTies tells what deleting a character would touch.
func (tx *Tx) CharacterTies(c *model.Character) (model.CharacterTies, error) {
	ties, err := one(tx, func(t *model.CharacterTies) []any { return []any{&t.Books, &t.SoleBooks} },
		`SELECT (SELECT count(*) FROM book_characters WHERE character_seq = ?),
			(SELECT count(*) FROM (`+soleBooks+`) sole)`, c.Seq, c.Seq)
	if err != nil {
		return ties, err
	}
	ties.Sessions, err = sessions.count(tx, c.Namespace, new(conditions).and("character_id = ?", c.ID))
	return ties, err
}

// DeleteCharacter removes a character and keeps its books and its chats, private ones too, which keep its name.
// A book that loses its last character would apply to all, and so is disabled.
func (tx *Tx) DeleteCharacter(c *model.Character) error {
	now := model.Now()
	err := tx.exec(`UPDATE sessions SET character_id = NULL, revision = revision + 1, updated_at = ?,
		sender_name = coalesce(nullif(sender_name, ''), ?)
		WHERE namespace = ? AND character_id = ?`, now, c.Name, c.Namespace, c.ID)
	if err != nil {
		return err
	}
	err = tx.exec(`UPDATE world_books SET revision = revision + 1, updated_at = ?, enabled = CASE WHEN seq IN (`+
		soleBooks+`) THEN 0 ELSE enabled END
		WHERE seq IN (SELECT book_seq FROM book_characters WHERE character_seq = ?)`, now, c.Seq, c.Seq)
	if err != nil {
		return err
	}
	return characters.remove(tx, c.Namespace, c.Seq)
}

// Avatar finds a character's picture.
func (tx *Tx) Avatar(namespace, characterID string) (model.Avatar, error) {
	avatar, err := one(tx, func(a *model.Avatar) []any { return []any{&a.MediaType, &a.Image} },
		`SELECT media_type, image FROM avatars JOIN characters ON seq = character_seq WHERE namespace = ? AND id = ?`,
		namespace, characterID)
	return avatar, orMissing(err, model.Kind("the avatar of character"), characterID)
}

// SetAvatar replaces the picture of a saved character. An empty image removes it.
func (tx *Tx) SetAvatar(c *model.Character, avatar model.Avatar) error {
	c.HasAvatar = len(avatar.Image) > 0
	if !c.HasAvatar {
		return tx.exec(`DELETE FROM avatars WHERE character_seq = ?`, c.Seq)
	}
	return tx.exec(`INSERT INTO avatars (character_seq, media_type, image) VALUES (?, ?, ?)
		ON CONFLICT (character_seq) DO UPDATE SET media_type = excluded.media_type, image = excluded.image`,
		c.Seq, avatar.MediaType, avatar.Image)
}
