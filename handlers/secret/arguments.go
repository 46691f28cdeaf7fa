package secret

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// valueInText is quoted, or ends where a word or a part of a connection string does.
	valueInText = `^(?:\\+"(.+?)\\+"|"((?:[^"\\]|\\.)+)"|'([^']+)'|((?:Bearer |Basic )?[^\s;"']+))`
	valueToEnd  = `^((?s:.+))`
)

var (
	// namedValues are the ways in which an argument names a value. The first group of name is that name,
	// and value is matched against what follows.
	namedValues = []struct{ name, value *regexp.Regexp }{
		// --token=VALUE, Docker's TOKEN=VALUE and Authorization: VALUE, alone or as the value of a flag.
		{regexp.MustCompile(`^-{0,2}([\w.-]+)[=:] ?`), regexp.MustCompile(valueToEnd)},
		{regexp.MustCompile(`^-[\w.-]+=([\w.-]+)[=:] ?`), regexp.MustCompile(valueToEnd)},
		{queryName, regexp.MustCompile(`^([^&#]+)`)},
		// Connection strings, JSON, and a shell's command line.
		{regexp.MustCompile(`(?:^|[\s;,{"'])([\w.-]+)(?:=|\\*["']\s*:\s*|: +)`), regexp.MustCompile(valueInText)},
		{regexp.MustCompile(`\B--?([\w.-]+) +`), regexp.MustCompile(valueInText)},
	}
	// userAndPassword follows curl's -u.
	userAndPassword = regexp.MustCompile(`^[^:]*[^\d:][^:]*:(.+)`)
	queryName       = regexp.MustCompile(`[?&]([^=&#]+)=`)
)

// maskArguments hides the listed pieces of a command's arguments, and whatever in them is named or shaped
// like a secret. Many servers' own instructions put a key or a database's address there.
func maskArguments(words []marks, pieces []string, plain Plain) (masked, hidden []string) {
	masked = []string{words[0].text}
	for i, marks := range words[1:] {
		argument := marks.text
		flag := words[i].text
		marks.markText()
		marks.markAll(pieces)
		name := strings.TrimLeft(flag, "-")
		followsFlag := name != flag && !strings.Contains(flag, "=") && !strings.HasPrefix(argument, "-")
		switch {
		case !followsFlag:
		case plain.Has(name) || plain.Has(flag):
			marks.set(0, len(argument), false)
		case isOption(name):
			marks.set(0, len(argument), true)
		case slices.Contains([]string{"u", "U", "user", "proxy-user"}, name):
			marks.markGroups(0, userAndPassword.FindStringSubmatchIndex(argument))
		}
		marks.unmarkPlain(plain)
		text, secrets := marks.mask()
		masked = append(masked, text)
		hidden = append(hidden, secrets...)
	}
	return masked, hidden
}

// markNamedValues marks the values whose names say that they are secrets.
func (m marks) markNamedValues() {
	for _, syntax := range namedValues {
		markedTo := 0 // Reading a value again for each name inside it would take quadratic time.
		for _, at := range syntax.name.FindAllStringSubmatchIndex(m.text, -1) {
			valueStart := at[1]
			if valueStart < markedTo {
				continue
			}
			name := m.text[at[2]:at[3]]
			// In a query, sort_key and the like are common, and are no secrets.
			if IsParameter(name) || (syntax.name != queryName && isOption(name)) {
				markedTo = m.markGroups(valueStart, syntax.value.FindStringSubmatchIndex(m.text[valueStart:]))
			}
		}
	}
}
