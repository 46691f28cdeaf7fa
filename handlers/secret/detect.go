// Package secret knows what a secret is, and how to keep one. It recognises secrets by name and by
// shape, seals them for storage with a mask in their place, and scrubs them from text that is shown.
package secret

import (
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
)

var (
	secretName = regexp.MustCompile(
		`(?i)secret|passw|pwd$|credential|authorization|cookie|signature|^sig$|^auth$|token$|` +
			`(api|access|auth|app|private|subscription)[-_]?keys?$`)
	secretOption = regexp.MustCompile(`(?i)(^|[-_.])(key|pass|pat)$|bearer`)

	// secretShapes match secrets that have no name. Their groups are the secrets.
	secretShapes = []*regexp.Regexp{
		// A URL's password, also with characters that should have been escaped, or its lone token.
		regexp.MustCompile(`://(?:[^:/?#]*:(?:([^/?#]+)|([^\s@]+))|([^:/?#]+):?)@`),
		// The password in a MySQL data source name.
		regexp.MustCompile(`\w:(\S+)@(?:tcp|unix)\(`),
		// The prefixes of well-known issuers' tokens, and of a JWT.
		regexp.MustCompile(`\b((?:sk-|[sr]k_live_|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AIza|eyJ)[\w.-]{20,})`),
	}
)

// IsName reports whether a field or header is named like a secret.
func IsName(name string) bool { return secretName.MatchString(name) }

// IsParameter is IsName for a URL's query, where a bare "key" is a secret too.
func IsParameter(name string) bool { return IsName(name) || strings.EqualFold(name, "key") }

// isOption is IsName for a command's flags and variables, such as --pass or STRIPE_KEY.
func isOption(name string) bool { return IsName(name) || secretOption.MatchString(name) }

// HasMask reports whether text holds the mask that stands for a stored secret.
func HasMask(text string) bool { return strings.Contains(text, model.Masked) }

func anyValueHasMask(values map[string]string) bool {
	for _, value := range values {
		if HasMask(value) {
			return true
		}
	}
	return false
}

// markShapes marks whatever looks like a secret without being named as one.
func (m marks) markShapes() {
	for _, shape := range secretShapes {
		for _, match := range shape.FindAllStringSubmatchIndex(m.text, -1) {
			m.markGroups(0, match)
		}
	}
}
