// Package nekobot reads the data files of NekoBot: where its documentation puts them, and where
// the application really does.
package nekobot

import (
	"path"
	"strings"

	"github.com/fernet/fernet-go"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/formats/loose"

	"github.com/catflap/catflap/db/model"
)

// Content is what a data file holds.
type Content int

const (
	Characters Content = iota + 1
	Books
	SessionDatabase
	Sessions
	Memories
	Knowledge
	Models
	Usage
)

// Place is where in a data folder a file lies.
type Place struct {
	// Pattern is matched against the end of a path.
	Pattern string
	Content Content
	// single files hold one record. The others hold a list or a map, under wrapper if they have that.
	single  bool
	wrapper string
	// fallback files repeat, under other ids, the characters of the files before them.
	fallback bool
	// documented files rank entries as Catflap does, where the application prefers the higher number.
	documented bool
}

// Places are in the order to read them in: of two records with one id, the first wins.
var Places = []Place{
	{Pattern: "custom_personality_presets.json", Content: Characters},
	{Pattern: "character/profiles/*.json", Content: Characters, single: true},
	{Pattern: "character/profiles.json", Content: Characters, fallback: true},
	{Pattern: "prompts/personality.json", Content: Characters, single: true, fallback: true},
	{Pattern: "world_books.json", Content: Books, wrapper: "world_books"},
	{Pattern: "character/world_books/*.json", Content: Books, single: true, documented: true},
	{Pattern: "sessions.db", Content: SessionDatabase},
	{Pattern: "sessions.json", Content: Sessions},
	{Pattern: "memories.json", Content: Memories, wrapper: "memories"},
	{Pattern: "knowledge/documents/*.json", Content: Knowledge, single: true},
	{Pattern: "knowledge.json", Content: Knowledge, wrapper: "documents"},
	{Pattern: "ai_models.json", Content: Models, wrapper: "models"},
	{Pattern: "token_stats.json", Content: Usage},
}

// Locate finds the index in Places of a path in lower case, or -1, and the data folder that it lies in.
func Locate(name string) (place int, folder string) {
	parts := strings.Split(name, "/")
	for place := range Places {
		cut := len(parts) - 1 - strings.Count(Places[place].Pattern, "/")
		if cut < 0 {
			continue
		}
		matched, _ := path.Match(Places[place].Pattern, strings.Join(parts[cut:], "/"))
		if matched {
			if cut > 1 && parts[cut-1] == "web" {
				cut--
			}
			return place, path.Clean(strings.Join(parts[:cut], "/"))
		}
	}
	return -1, ""
}

// KeyFile is where the key of an encrypted file lies, from that file's folder.
const KeyFile = "secrets/secure_store.key"

// ErrLocked is an encrypted file that none of the keys opens.
var ErrLocked = model.Problemf("nekobot.locked",
	"it is encrypted, and its key was not found: add %s beside it, or set NBOT_SECURE_STORE_KEY for catflap import",
	KeyFile)

// decrypt opens the application's envelope. Any other value comes back as it is.
func decrypt(value jsontext.Value, keys []string) (jsontext.Value, error) {
	envelope := loose.Parse(value)
	token, _ := loose.Scalar(envelope.Raw("payload"))
	if string(envelope.Raw("encrypted")) != "true" {
		return value, nil
	}
	for _, text := range keys {
		if key, err := fernet.DecodeKey(strings.TrimSpace(text)); err == nil {
			plain := fernet.VerifyAndDecrypt([]byte(token), 0, []*fernet.Key{key})
			if plain != nil {
				return loose.Clean(plain)
			}
		}
	}
	return nil, ErrLocked
}
