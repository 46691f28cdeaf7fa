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
	queryParam = regexp.MustCompile(`[?&]([^=&#]+)=([^&#]+)`)
)

// maskURL hides a URL's password or lone token, the values of parameters that are named like
// secrets, and the listed pieces. The scheme, host and port always stay readable.
func maskURL(address string, pieces []string) (masked string, hidden []string) {
	parts := urlParts.FindStringSubmatchIndex(address)
	userStart, userEnd := max(parts[2], 0), max(parts[3], 0)
	target := parts[4]

	marks := newMarks(address)
	marks.markAll(pieces)
	_, password, _ := strings.Cut(address[userStart:userEnd], ":")
	if password != "" {
		marks.set(userEnd-len(password), userEnd, true)
	} else {
		marks.set(userStart, userEnd, true)
	}
	rest := address[target:]
	for _, at := range queryParam.FindAllStringSubmatchIndex(rest, -1) {
		name, value := rest[at[2]:at[3]], rest[at[4]:at[5]]
		if IsParameter(name) && !strings.Contains(value, "{{") {
			marks.set(target+at[4], target+at[5], true)
		}
	}
	// A piece may cover the host, as a whole webhook URL from the environment does. The / or ? that
	// ends the host stays too, or the masked URL would seem to lead elsewhere.
	marks.set(0, userStart, false)
	marks.set(userEnd, min(target+1, len(address)), false)
	return marks.mask()
}

// maskPlaces lists the user, path steps and query pairs that hold masks. A secret is kept only while
// these are the same. If a mask could move, two secrets could swap, or one could become the name of
// an {{argument}}, which errors quote.
func maskPlaces(address string) (places []string) {
	parts := urlParts.FindStringSubmatch(address)
	path, query, _ := strings.Cut(parts[2], "?")
	add := func(kind string, pieces ...string) {
		for _, piece := range pieces {
			if HasMask(piece) {
				places = append(places, kind+piece)
			}
		}
	}
	add("@", parts[1])
	add("/", strings.Split(path, "/")...)
	add("?", strings.Split(query, "&")...)
	return places
}

// remaskURL is maskURL for a URL that may already have masks, which stand for the stored secrets of
// the URL before. Those never enter the text that is searched, so the result tells nothing of them.
func remaskURL(address string, pieces []string, before string, stored []string) (string, []string, error) {
	masked, hidden := maskURL(address, append(slices.Clip(pieces), model.Masked))
	if !HasMask(address) {
		return masked, hidden, nil
	}
	if strings.Count(address, model.Masked) != len(stored) || !slices.Equal(maskPlaces(address), maskPlaces(before)) {
		return "", nil, nothingStored("url")
	}
	for i, run := range hidden {
		if run == model.Masked && len(stored) > 0 {
			hidden[i] = stored[0]
			stored = stored[1:]
		}
	}
	if len(stored) > 0 { // A listed piece touches a mask, and the two have merged.
		return "", nil, nothingStored("url")
	}
	return masked, hidden, nil
}
