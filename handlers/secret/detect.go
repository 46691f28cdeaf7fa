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
	// keyName is figmaKey or AccountKey, and lookupKey is a key that opens nothing.
	keyName   = regexp.MustCompile(`[a-z0-9]Key$`)
	lookupKey = regexp.MustCompile(`(?i)(sort|partition|primary|foreign|unique|row|cache|project|issue|space|public)Key$`)
	// codeName holds a secret for some APIs, and a country or a small id for others.
	codeName = regexp.MustCompile(`(?i)^(app_?id|code|ak|sk|sign|ticket|hook|webhook)$|key$`)
	// issuedToken has the prefix of a well-known issuer's tokens, or of a JWT.
	issuedToken = regexp.MustCompile(`\b((?:sk-|[sr]k_live_|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AIza|eyJ)[\w.-]{20,})`)
	// ownURL is an address of Catflap or r-nacos, which ends in a key.
	ownURL = regexp.MustCompile(`/rnacos/mcp/(?:sse/[\w.-]+(?:/([^/?#\s"'\\]+))?|[\w.-]+/([^/?#\s"'\\]+))`)
	// hookPath is the part of a webhook's path that may hold a token too short to look random.
	hookPath = regexp.MustCompile(`(?i)hooks?(?:\.[\w.]+)?/([\w/-]+)`)
	hookStep = regexp.MustCompile(`[\w-]{8,}`)

	// secretShapes match secrets that have no name. Their groups are the secrets.
	secretShapes = []*regexp.Regexp{
		// A URL's password, also with characters that should have been escaped, or its lone token.
		regexp.MustCompile(`://(?:[^:/?#]*:(?:([^/?#]+)|([^\s@]+))|([^:/?#]+):?)@`),
		// The password in a MySQL data source name.
		regexp.MustCompile(`\w:(\S+)@(?:tcp|unix)\(`),
		ownURL,
		// curl's user and password. Docker's -u 1000:1000 is none.
		regexp.MustCompile(`(?:^|\s)(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']*[^\s\d:"'][^\s:"']*:([^\s"']+)`),
		issuedToken,
	}
)

// IsName reports whether a field or header is named like a secret.
func IsName(name string) bool { return secretName.MatchString(name) }

// IsParameter is IsName for a URL's query, where a bare "key" is a secret too.
func IsParameter(name string) bool { return IsName(name) || strings.EqualFold(name, "key") }

// isOption is IsName for a command's flags and variables, such as --pass or STRIPE_KEY.
func isOption(name string) bool {
	return IsName(name) || secretOption.MatchString(name) || isKeyName(name)
}

func isKeyName(name string) bool { return keyName.MatchString(name) && !lookupKey.MatchString(name) }

// isSecretParameter judges a query's parameter by its name and its value.
func isSecretParameter(name, value string) bool {
	if strings.Contains(value, "{{") {
		return false
	}
	isCode := codeName.MatchString(name) && len(value) >= minBare && !ordinary.MatchString(value) &&
		(strings.ContainsAny(value, "0123456789") || !strings.HasSuffix(strings.ToLower(name), "key"))
	return IsParameter(name) || isCode || holdsToken(value)
}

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

// markText marks the secrets in free text, such as a command's argument.
func (m marks) markText() {
	m.markNamedValues()
	m.markShapes()
	m.markQuery(0)
	m.markHooks(0)
	m.markTokens(tokenRun, 0)
	m.markBase64()
}

// markQuery marks the secret values of the queries in text[from:].
func (m marks) markQuery(from int) {
	rest := m.text[from:]
	for _, at := range queryParam.FindAllStringSubmatchIndex(rest, -1) {
		if isSecretParameter(rest[at[2]:at[3]], rest[at[4]:at[5]]) {
			m.set(from+at[4], from+at[5], true)
		}
	}
}

// markHooks marks the steps of a webhook's path, from an offset on, that mix letters and digits.
func (m marks) markHooks(from int) {
	for _, path := range hookPath.FindAllStringSubmatchIndex(m.text, -1) {
		for _, at := range hookStep.FindAllStringIndex(m.text[path[2]:path[3]], -1) {
			start := path[2] + at[0]
			step := m.text[start : path[2]+at[1]]
			if start >= from && strings.ContainsAny(step, "0123456789") && !ordinary.MatchString(step) {
				m.set(start, start+len(step), true)
			}
		}
	}
}

// markShapes marks whatever looks like a secret without being named as one.
func (m marks) markShapes() {
	for _, shape := range secretShapes {
		for _, match := range shape.FindAllStringSubmatchIndex(m.text, -1) {
			m.markGroups(0, match)
		}
	}
}
