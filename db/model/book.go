package model

// WorldBook is a set of lore entries. With no characters it applies to every chat.
type WorldBook struct {
	Record
	Name         string   `json:"name"`
	Description  string   `json:"description"`
	CharacterIDs []string `json:"character_ids"`
	Enabled      bool     `json:"enabled"`
	// EntryCount is kept by the database.
	EntryCount int `json:"entry_count"`
}

// KeyLogic says how many of a list of keys a text must hold.
type KeyLogic string

const (
	MatchAny    KeyLogic = "any"
	MatchAll    KeyLogic = "all"
	MatchNone   KeyLogic = "none"
	MatchNotAll KeyLogic = "not_all"
)

// BeforeCharacter is the Position of an entry that goes ahead of the persona. Any other goes after it.
const BeforeCharacter = "before_char"

// Entry is a piece of lore and the rule that activates it. Its ID is unique in its book.
type Entry struct {
	Record
	Name string `json:"name"`
	// Keywords written as /pattern/flags are regular expressions.
	Keywords []string `json:"keywords"`
	Content  string   `json:"content"`
	// Priority: the lower wins.
	Priority int    `json:"priority"`
	Type     string `json:"entry_type"`
	AlwaysOn bool   `json:"always_on"`
	Enabled  bool   `json:"enabled"`
	// MatchMode is MatchAny or MatchAll.
	MatchMode KeyLogic `json:"match_mode"`
	// SecondaryKeys, if any, must satisfy SecondaryLogic once the keywords have matched.
	SecondaryKeys  []string `json:"secondary_keys"`
	SecondaryLogic KeyLogic `json:"secondary_logic"`
	CaseSensitive  bool     `json:"case_sensitive"`
	WholeWords     bool     `json:"whole_words"`
	// UseRegex makes every key a regular expression, slashes or not.
	UseRegex bool `json:"use_regex"`
	// Probability is the percentage of matches that activate the entry.
	Probability int    `json:"probability"`
	Position    string `json:"position"`
}

// NewEntry returns an entry with every default.
func NewEntry() Entry {
	return Entry{
		Priority: 50, Type: "lore", Enabled: true, MatchMode: MatchAny, SecondaryLogic: MatchAny, Probability: 100,
	}
}
