package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

var (
	// urlParts finds the user with the password, and the path with the query, without parsing: a
	// route's URL holds {{templates}}.
	urlParts   = regexp.MustCompile(`^(?:[a-zA-Z]+://(?:([^/?#]*)@)?[^/?#]*|\{IP_PORT\})?((?s:.*))$`)
	template   = regexp.MustCompile(`\{\{[^{}]*\}\}`)
	queryParam = regexp.MustCompile(`[?&#]([^=&#]+)=([^&#]+)`)
)

// maskURL hides a URL's password or lone token, what is named or shaped like a secret in its path and query,
// and the listed pieces. The scheme, host and port always stay readable.
func maskURL(marks marks, pieces []string, plain Plain) (masked string, hidden []string) {
	address := marks.text
	parts := urlParts.FindStringSubmatchIndex(address)
	userStart, userEnd := max(parts[2], 0), max(parts[3], 0)
	target := parts[4]

	marks.markAll(pieces)
	marks.markQuery(target)
	marks.markHooks(target)
	marks.markTokens(tokenRun, target)
	for _, shape := range []*regexp.Regexp{ownURL, issuedToken} {
		marks.markGroups(target, shape.FindStringSubmatchIndex(address[target:]))
	}
	for _, at := range template.FindAllStringIndex(address, -1) {
		if !slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(piece, address[at[0]:at[1]]) }) {
			marks.set(at[0], at[1], false)
		}
	}
	marks.unmarkPlain(plain)
	_, password, _ := strings.Cut(address[userStart:userEnd], ":")
	if password != "" {
		marks.set(userEnd-len(password), userEnd, true)
	} else {
		marks.set(userStart, userEnd, true)
	}
	// A piece may cover the host, as a whole webhook URL from the environment does. The / or ? that
	// ends the host stays too, or the masked URL would seem to lead elsewhere.
	marks.set(0, userStart, false)
	marks.set(userEnd, min(target+1, len(address)), false)
	return marks.mask()
}

// maskPlaces lists the steps that hold masks in each of a URL's user, path and query. A secret is kept only while
// those of its part are the same. If a mask could move, two secrets could swap, or one could become the name of
// an {{argument}}, which errors quote.
func maskPlaces(address string) (places [3][]string) {
	parts := urlParts.FindStringSubmatch(address)
	path, query, _ := strings.Cut(parts[2], "?")
	for i, steps := range [][]string{{parts[1]}, strings.Split(path, "/"), strings.Split(query, "&")} {
		places[i] = slices.DeleteFunc(steps, func(step string) bool { return !HasMask(step) })
	}
	return places
}

// keptSecrets picks those of the stored secrets of the URL before that the masks of address stand for.
func keptSecrets(address, before string, stored []string) (kept []string, ok bool) {
	if strings.Count(before, model.Masked) != len(stored) {
		return nil, false
	}
	places := maskPlaces(address)
	for i, placesBefore := range maskPlaces(before) {
		count := strings.Count(strings.Join(placesBefore, "/"), model.Masked)
		if slices.Equal(places[i], placesBefore) {
			kept = append(kept, stored[:count]...)
		}
		stored = stored[count:]
	}
	return kept, strings.Count(address, model.Masked) == len(kept)
}

// remaskURL is maskURL for a URL that may already have masks, which stand for the stored secrets of
// the URL before. Those never enter the text that is searched, so the result tells nothing of them.
func (a Address) remaskURL(before string, stored []string) (string, []string, error) {
	masked, hidden := maskURL(newMarks(a.URL), a.URLSecrets, a.Plain)
	if !HasMask(a.URL) {
		return masked, hidden, nil
	}
	kept, ok := keptSecrets(a.URL, before, stored)
	if !ok {
		return "", nil, nothingStored("url")
	}
	for i, run := range hidden {
		if run == model.Masked && len(kept) > 0 {
			hidden[i] = kept[0]
			kept = kept[1:]
		}
	}
	if len(kept) > 0 { // A listed piece touches a mask, and the two have merged.
		return "", nil, nothingStored("url")
	}
	return masked, hidden, nil
}
