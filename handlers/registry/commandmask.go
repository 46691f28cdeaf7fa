package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

var (
	// namedValue matches --token=VALUE, Docker's TOKEN=VALUE, and a header's Authorization: VALUE.
	namedValue = regexp.MustCompile(`^(-{0,2}([\w.-]+)[=:] ?)((?s:.+))$`)
	urlStart   = regexp.MustCompile(`[a-zA-Z]+://`)
)

func namedLikeSecret(name string) bool { return op.LooksSecret(name) || strings.EqualFold(name, "key") }

// maskCommand hides the arguments that are named like secrets, and the secrets of any URL among
// them. Many servers' own instructions put a key or a database's URL there.
func maskCommand(command []string) (masked, hidden []string) {
	masked = slices.Clone(command)
	for i := 1; i < len(command); i++ {
		argument, flag := command[i], command[i-1]
		followsFlag := strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && argument != "" && argument[0] != '-'
		if named := namedValue.FindStringSubmatch(argument); followsFlag && namedLikeSecret(strings.TrimLeft(flag, "-")) {
			masked[i], hidden = model.Masked, append(hidden, argument)
		} else if named != nil && namedLikeSecret(named[2]) {
			masked[i], hidden = named[1]+model.Masked, append(hidden, named[3])
		} else if at := urlStart.FindStringIndex(argument); at != nil {
			address, secrets := maskURL(argument[at[0]:], nil)
			masked[i], hidden = argument[:at[0]]+address, append(hidden, secrets...)
		}
	}
	return masked, hidden
}

func unmaskCommand(masked, hidden []string) []string {
	command := slices.Clone(masked)
	for i, argument := range masked {
		count := min(strings.Count(argument, model.Masked), len(hidden))
		command[i], hidden = unmaskURL(argument, hidden[:count]), hidden[count:]
	}
	return command
}
