package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

const (
	// valueInText is quoted, or ends where a word or a part of a connection string does.
	valueInText = `^(?:"((?:[^"\\]|\\.)+)"|'([^']+)'|((?:Bearer |Basic )?[^\s;"']+))`
	valueToEnd  = `^((?s:.+))`
)

var (
	// namings are the ways in which an argument names a value. The first group of name is that name,
	// and value is matched against what follows.
	namings = []struct{ name, value *regexp.Regexp }{
		// --token=VALUE, Docker's TOKEN=VALUE and Authorization: VALUE, alone or as the value of a flag.
		{regexp.MustCompile(`^-{0,2}([\w.-]+)[=:] ?`), regexp.MustCompile(valueToEnd)},
		{regexp.MustCompile(`^-[\w.-]+=([\w.-]+)[=:] ?`), regexp.MustCompile(valueToEnd)},
		{queryName, regexp.MustCompile(`^([^&#]+)`)},
		// Connection strings, JSON, and a shell's command line.
		{regexp.MustCompile(`(?:^|[\s;,{"'])([\w.-]+)(?:=|["']\s*:\s*|: +)`), regexp.MustCompile(valueInText)},
		{regexp.MustCompile(`\B--?([\w.-]+) +`), regexp.MustCompile(valueInText)},
	}
	queryName = regexp.MustCompile(`[?&]([^=&#]+)=`)

	// secretShapes need no name. Their groups are the secrets.
	secretShapes = []*regexp.Regexp{
		// A URL's password, also with characters that should have been escaped, or its lone token.
		regexp.MustCompile(`://(?:[^:/?#]*:(?:([^/?#]+)|([^\s@]+))|([^:/?#]+):?)@`),
		regexp.MustCompile(`\w:(\S+)@(?:tcp|unix)\(`),
		// The prefixes of well-known issuers' tokens, and of a JWT.
		regexp.MustCompile(`\b((?:sk-|[sr]k_live_|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AIza|eyJ)[\w.-]{20,})`),
	}
	secretOption = regexp.MustCompile(`(?i)(^|[-_.])(key|pass|pat)$|bearer`)
)

func optionLooksSecret(name string) bool {
	return op.LooksSecret(name) || secretOption.MatchString(name)
}

// maskCommand hides the listed pieces of a command's arguments, and whatever in them is named or shaped
// like a secret. Many servers' own instructions put a key or a database's address there.
func maskCommand(command, pieces []string) (masked, hidden []string) {
	masked = slices.Clone(command)
	for i := 1; i < len(command); i++ {
		argument, flag := command[i], command[i-1]
		marks := markSecrets(argument)
		marks.Find(pieces...)
		followsFlag := strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && !strings.HasPrefix(argument, "-")
		if followsFlag && optionLooksSecret(strings.TrimLeft(flag, "-")) {
			marks.Set(0, len(argument), true)
		}
		text, secrets := marks.Mask()
		masked[i], hidden = text, append(hidden, secrets...)
	}
	return masked, hidden
}

func markSecrets(argument string) backend.Marks {
	marks := backend.NewMarks(argument)
	markGroups := func(offset int, match []int) (end int) {
		for i := 2; i < len(match); i += 2 {
			marks.Set(offset+match[i], offset+match[i+1], true) // A group that took no part is empty.
			end = max(end, offset+match[i+1])
		}
		return end
	}
	for _, naming := range namings {
		markedTo := 0 // Reading a value again for each name inside it would take quadratic time.
		for _, at := range naming.name.FindAllStringSubmatchIndex(argument, -1) {
			name := argument[at[2]:at[3]]
			// In a query, sort_key and the like are common.
			if at[1] >= markedTo && (op.ParameterLooksSecret(name) || (naming.name != queryName && optionLooksSecret(name))) {
				markedTo = markGroups(at[1], naming.value.FindStringSubmatchIndex(argument[at[1]:]))
			}
		}
	}
	for _, shape := range secretShapes {
		for _, match := range shape.FindAllStringSubmatchIndex(argument, -1) {
			markGroups(0, match)
		}
	}
	return marks
}

// unmaskAll fills the masks of texts with the hidden secrets, in order.
func unmaskAll(masked, hidden []string) []string {
	texts := slices.Clone(masked)
	for i, text := range masked {
		count := min(strings.Count(text, model.Masked), len(hidden))
		texts[i], hidden = unmaskURL(text, hidden[:count]), hidden[count:]
	}
	return texts
}
