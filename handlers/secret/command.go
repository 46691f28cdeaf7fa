package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// Command is a program with the secrets that it is given. It is either in clear, or masked with its
// secrets in Sealed.
type Command struct {
	// Words are the program and its arguments.
	Words []string
	// Pieces are parts of the arguments to hide, besides those that are recognised.
	Pieces []string
	Plain  Plain
	Env    map[string]string
	Dir    string
	Sealed []byte
}

// Reveal returns a stored command with its secrets in clear.
func (c Command) Reveal(vault *db.Vault) (Command, error) {
	secrets, err := openCredentials(vault, c.Sealed)
	c.Words = unmaskAll(c.Words, secrets.URL)
	c.Pieces = secrets.URL
	c.Env = secrets.Env
	return c, err
}

// Seal returns the command as it is stored and shown. A masked variable or argument keeps the secret of
// previous only while all the words and the folder are the same. They are the secret's destination: any
// word may choose the program, as after npx or docker run.
func (c Command) Seal(vault *db.Vault, previous Command) (Command, error) {
	var stored credentials
	var err error
	masksInWords := slices.ContainsFunc(c.Words, HasMask)
	if masksInWords || anyValueHasMask(c.Env) {
		stored, err = openCredentials(vault, previous.Sealed)
		if err != nil {
			return Command{}, err
		}
	}
	wordsBefore := previous.Words
	if !masksInWords {
		wordsBefore = unmaskAll(wordsBefore, stored.URL)
	}
	changed := !slices.Equal(c.Words, wordsBefore) || c.Dir != previous.Dir
	if masksInWords && changed {
		return Command{}, commandChanged("command")
	}
	for _, piece := range c.Pieces {
		if !slices.ContainsFunc(c.Words[1:], func(word string) bool { return strings.Contains(word, piece) }) {
			return Command{}, model.Invalid("urlSecrets", "secret.piece_not_found",
				"lists a piece that is in none of the arguments")
		}
	}
	if err := c.Plain.check("env", c.Env, c.Words[1:]...); err != nil {
		return Command{}, err
	}
	env, err := fillEnv(c.Env, stored.Env, changed)
	if err != nil {
		return Command{}, err
	}

	// As in a URL, stored secrets never enter the text that is searched.
	words, hidden := maskArguments(revealMarks(c.Words, nil), c.Pieces, c.Plain)
	masked := Command{Words: words, Plain: c.Plain, Env: c.Plain.masked(env), Dir: c.Dir}
	secrets := credentials{Env: env, URL: unmaskAll(hidden, stored.URL)}
	masked.Sealed, err = secrets.seal(vault, previous.Sealed)
	return masked, err
}

// fillEnv checks the given variables, and replaces their masks with the stored values.
func fillEnv(given, stored map[string]string, changed bool) (map[string]string, error) {
	env := maps.Clone(given)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := given[name]
		storedValue, isStored := stored[name]
		switch {
		case name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00"):
			return nil, model.Invalid("env", "secret.variable_name",
				"has a name that is empty or holds =, or a NUL character")
		case !HasMask(value):
		case !isStored || strings.TrimSpace(value) != model.Masked:
			return nil, nothingStored("env." + name)
		case changed:
			return nil, commandChanged("env." + name)
		default:
			env[name] = storedValue
		}
	}
	return env, nil
}

func commandChanged(field string) error {
	return model.Invalid(field, "secret.command_changed",
		"is masked, and a stored value is kept only while the command, its arguments and its cwd stay the same; "+
			"enter it again")
}
