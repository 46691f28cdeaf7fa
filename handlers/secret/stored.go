package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

const (
	// minBare is the length from which a value is masked wherever it stands.
	minBare = 6
	// minPassword is the length from which a credential is masked wherever it stands, even if it is a word.
	minPassword = 9
)

var (
	// publicName is a header or a variable whose meaning is fixed, and is not a secret.
	publicName = regexp.MustCompile(`(?i)^(accept(-\w+)?|content-(type|language|encoding)|user-agent|cache-control|` +
		`host|origin|prefer|x-requested-with|path|home|pwd|tmpdir|lang|lc_\w+|tz|node_env|log_level)$`)
	// apiRoot is what a base URL from the environment usually has after its host.
	apiRoot = regexp.MustCompile(`^(?:/?(?:api|rest|mcp|sse|graphql|v\d+(?:\.\d+)?))+/?$`)
	// lastName finds the parameter, flag or step of a path that comes before a secret.
	lastName = regexp.MustCompile(`(\w[\w.-]*)[\\"']*[=:/ ][ \\"']*$`)
	pair     = regexp.MustCompile(`(?:^|[?&;]\s*)([\w.-]+)=([^&;=][^&;]*)`)
	scheme   = regexp.MustCompile(`^[A-Za-z-]+ +(\S+)$`)
)

// ForRoute hides all that a revealed route stores as a secret, and leaves the rest of a reply alone.
func ForRoute(rule *model.RouteRule) Scrubber {
	s := slices.Concat(forValues(rule.AdditionHeaders, rule.Plain), forURL(rule.URL, rule.URLSecrets, rule.Plain))
	s = append(s, forDefaults(rule)...)
	if rule.OAuth != nil {
		s = slices.Concat(s, ForValue("client_secret", rule.OAuth.ClientSecret), ForURL(rule.OAuth.TokenURL))
	}
	return s
}

// ForEndpoint is ForRoute for a revealed upstream.
func ForEndpoint(e *model.Endpoint) Scrubber {
	s := slices.Concat(forValues(e.Headers, e.Plain), forValues(e.Env, e.Plain))
	if len(e.Command) > 0 {
		return append(s, forPieces(strings.Join(e.Command, " "), e.URLSecrets)...)
	}
	return append(s, forURL(e.URL, e.URLSecrets, e.Plain)...)
}

// ForValue hides a named secret, and its parts that are secrets by themselves. A value that ordinary text
// may hold too is hidden only where it follows its name.
func ForValue(name, value string) Scrubber {
	value = strings.TrimSpace(value)
	s := forWhole(name, value)
	token := scheme.FindStringSubmatch(value)
	if token != nil && (isOption(name) || !ordinary.MatchString(token[1])) {
		s = append(s, forWhole(name, token[1])...)
		decoded, _ := base64.StdEncoding.DecodeString(token[1])
		user, password, found := strings.Cut(string(decoded), ":")
		if found && strings.HasPrefix(value, "Basic ") {
			s = append(s, forWhole("password", cmp.Or(password, user))...)
		}
	}
	if strings.EqualFold(name, "Cookie") {
		for _, cookie := range pair.FindAllStringSubmatch(value, -1) {
			s = append(s, forWhole(cookie[1], cookie[2])...)
		}
	}
	// A connection string has a password, a webhook's path a token, and a private key many lines.
	marks := newMarks(value)
	marks.markText()
	_, parts := marks.mask()
	if strings.Contains(value, "\n") {
		parts = append(parts, strings.Split(value, "\n")...)
	}
	for _, part := range parts {
		if part != value {
			s = append(s, forWhole(cmp.Or(nameBefore(value, part), name), strings.TrimSpace(part))...)
		}
	}
	return s
}

// ForToken hides a token that was issued for a call. It is quicker to make than ForValue.
func ForToken(token string) Scrubber { return forWhole("Bearer", token) }

func forWhole(name, value string) (s Scrubber) {
	if len(value) < MinScrubbed || value == "true" || value == "false" || value == "null" {
		return nil
	}
	isPassword := isOption(name) && len(value) >= minPassword
	if len(value) < minBare || (ordinary.MatchString(value) && !isPassword && !isGibberish(value)) {
		labelled := newSpelling(value)
		labelled.wholeWord = true
		labelled.label = cmp.Or(name, "password")
		return Scrubber{labelled}
	}
	for _, text := range encodings(value) {
		bare := newSpelling(text)
		bare.wholeWord = text == value && len(value) < MinEchoed
		s = append(s, bare)
	}
	return s
}

func forValues(values map[string]string, plain Plain) (s Scrubber) {
	for name, value := range values {
		if !plain.Has(name) && (!publicName.MatchString(name) || holdsToken(value)) {
			s = append(s, ForValue(name, value)...)
		}
	}
	return s
}

func forURL(address string, pieces []string, plain Plain) Scrubber {
	// A stored URL lists all its secrets as pieces. One that is being tried out may not.
	_, recognised := maskURL(newMarks(address), nil, plain)
	pieces = slices.Concat(pieces, recognised)
	slices.Sort(pieces)
	s := forPieces(address, slices.Compact(pieces))
	name, password, _ := strings.Cut(urlParts.FindStringSubmatch(address)[1], ":")
	if name+password != "" {
		user, _ := url.PathUnescape(name + ":" + password)
		s = append(s, ForValue("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user)))...)
	}
	return s
}

func forPieces(text string, pieces []string) (s Scrubber) {
	for _, piece := range pieces {
		if apiRoot.MatchString(piece) {
			continue
		}
		s = append(s, ForValue(nameBefore(text, piece), piece)...)
		// A piece may be a whole path and query, which a reply quotes apart.
		path, _, hasQuery := strings.Cut(piece, "?")
		if hasQuery && !apiRoot.MatchString(path) {
			s = append(s, forWhole(nameBefore(text, piece), path)...)
		}
		for _, parameter := range pair.FindAllStringSubmatch(piece, -1) {
			s = append(s, forWhole(parameter[1], parameter[2])...)
		}
	}
	return s
}

// nameBefore is the name under which text holds a piece, or "".
func nameBefore(text, piece string) string {
	before := text[:max(0, strings.LastIndex(text, piece))]
	name := lastName.FindStringSubmatch(before[max(0, len(before)-128):])
	if name == nil {
		return ""
	}
	return name[1]
}
