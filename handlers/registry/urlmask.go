package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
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
	userStart, userEnd, target := max(parts[2], 0), max(parts[3], 0), parts[4]

	marks := backend.NewMarks(address)
	marks.Find(pieces...)
	if _, password, _ := strings.Cut(address[userStart:userEnd], ":"); password != "" {
		marks.Set(userEnd-len(password), userEnd, true)
	} else {
		marks.Set(userStart, userEnd, true)
	}
	rest := address[target:]
	for _, at := range queryParam.FindAllStringSubmatchIndex(rest, -1) {
		name, value := rest[at[2]:at[3]], rest[at[4]:at[5]]
		if op.ParameterLooksSecret(name) && !strings.Contains(value, "{{") {
			marks.Set(target+at[4], target+at[5], true)
		}
	}
	// A piece may cover the host, as a whole webhook URL from the environment does. The / or ? that
	// ends the host stays too, or the masked URL would seem to lead elsewhere.
	marks.Set(0, userStart, false)
	marks.Set(userEnd, min(target+1, len(address)), false)
	return marks.Mask()
}

func unmaskURL(masked string, hidden []string) string {
	var address strings.Builder
	for _, secret := range hidden {
		before, after, _ := strings.Cut(masked, model.Masked)
		address.WriteString(before + secret)
		masked = after
	}
	return address.String() + masked
}

// maskPlaces lists the user, path steps and query pairs that hold masks. A secret is kept only while
// these are the same: moved, it could swap with another, or become the name of an {{argument}}, which errors quote.
func maskPlaces(address string) (places []string) {
	parts := urlParts.FindStringSubmatch(address)
	path, query, _ := strings.Cut(parts[2], "?")
	add := func(kind string, pieces ...string) {
		for _, piece := range pieces {
			if holdsMask(piece) {
				places = append(places, kind+piece)
			}
		}
	}
	add("@", parts[1])
	add("/", strings.Split(path, "/")...)
	add("?", strings.Split(query, "&")...)
	return places
}

// keepURLSecrets is maskURL for a URL that may already have masks, which stand for the secrets of
// before. Those never enter the text that is searched, so that what comes out masked tells nothing of them.
func keepURLSecrets(address string, pieces []string, before string, kept []string) (masked string, hidden []string, err error) {
	masked, hidden = maskURL(address, append(slices.Clip(pieces), model.Masked))
	if !holdsMask(address) {
		return masked, hidden, nil
	}
	refusal := model.Invalid("url", "registry.nothing_keep", nothingToKeep)
	if strings.Count(address, model.Masked) != len(kept) || !slices.Equal(maskPlaces(address), maskPlaces(before)) {
		return "", nil, refusal
	}
	for i, run := range hidden {
		if run == model.Masked && len(kept) > 0 {
			hidden[i], kept = kept[0], kept[1:]
		}
	}
	if len(kept) > 0 { // A piece has run into a mask.
		return "", nil, refusal
	}
	return masked, hidden, nil
}
