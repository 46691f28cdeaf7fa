package httptool

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/secret"
)

const instancePlaceholder = "{IP_PORT}"

// address is a route's URL, split so that arguments can reach only its path and query.
type address struct {
	// origin has only a scheme when the service is discovered.
	origin     backend.Origin
	discovered bool
	user       *url.Userinfo
	path       []template
	query      []queryTemplate
}

// template is text that is already escaped, with arguments between.
type template []piece

// piece is literal text, or else the name of an argument.
type piece struct{ literal, argument string }

// queryTemplate is one name=value of a URL's query.
type queryTemplate struct {
	name string
	template
}

// parseAddress never quotes the URL in an error: it may hold a secret.
func parseAddress(rawURL, protocol string) (*address, error) {
	a := &address{origin: backend.Origin{Scheme: cmp.Or(strings.ToLower(protocol), "http")}}
	rest, _, _ := strings.Cut(strings.TrimSpace(rawURL), "#")
	if strings.ContainsFunc(rest, unicode.IsControl) {
		return nil, model.Invalid("url", "httptool.control_characters",
			"must not hold line breaks or other control characters")
	}
	if strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, instancePlaceholder) {
		a.discovered = true
		rest = strings.TrimPrefix(rest, instancePlaceholder)
	} else {
		scheme, afterScheme, _ := strings.Cut(rest, "://")
		end := strings.IndexAny(afterScheme+"/", "/?")
		if err := a.parseOrigin(strings.ToLower(scheme), afterScheme[:min(end, len(afterScheme))]); err != nil {
			return nil, err
		}
		rest = afterScheme[end:]
	}
	if !backend.IsHTTP(a.origin.Scheme) {
		return nil, model.Invalid("protocol", "httptool.protocol", "should be http or https")
	}
	return a, a.parseTarget(rest)
}

func (a *address) parseOrigin(scheme, authority string) error {
	switch {
	case !backend.IsHTTP(scheme):
		return model.Invalid("url", "httptool.route_scheme",
			"should start with http:// or https://, or with / for a discovered service")
	case authority == instancePlaceholder:
		a.origin.Scheme = scheme
		a.discovered = true
		return nil
	case strings.Contains(authority, "{{"):
		return model.Invalid("url", "httptool.argument_in_host",
			"can take an {{argument}} only in its path or query, not in its host or port")
	}
	var err error
	a.origin, a.user, err = backend.ParseOrigin(scheme, authority)
	return err
}

func (a *address) parseTarget(target string) error {
	path, query, _ := strings.Cut(target, "?")
	for segment := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		parsed, err := parseTemplate(segment)
		if err != nil {
			return err
		}
		for _, p := range parsed {
			if strings.Contains(p.literal, "%7B") && !strings.Contains(segment, "%7B") {
				return model.Invalid("url", "httptool.single_brace",
					"has a single { in its path; write an argument as {{name}}")
			}
		}
		a.path = append(a.path, parsed)
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		parsed, err := parseTemplate(pair)
		if err != nil {
			return err
		}
		name, _, _ := strings.Cut(pair, "=")
		decoded, err := url.QueryUnescape(name)
		if err == nil {
			name = decoded
		}
		a.query = append(a.query, queryTemplate{name, parsed})
	}
	return nil
}

func parseTemplate(text string) (template, error) {
	var t template
	for text != "" {
		literal, rest, opened := strings.Cut(text, "{{")
		if literal != "" {
			t = append(t, piece{literal: secret.EscapeURL(literal)})
		}
		if !opened {
			break
		}
		name, rest, closed := strings.Cut(rest, "}}")
		name = strings.TrimSpace(name)
		if !closed || name == "" || strings.Contains(name, "{") {
			return nil, model.Invalid("url", "httptool.unclosed_argument",
				"has a {{ that is not followed by an argument's name and }}")
		}
		t = append(t, piece{argument: name})
		text = rest
	}
	return t, nil
}

func (t template) uses(argument string) bool {
	for _, p := range t {
		if p.argument == argument {
			return true
		}
	}
	return false
}
