package backend

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/secret"
)

const instancePlaceholder = "{IP_PORT}"

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// origin is where a connection goes. Its address always has a port.
type origin struct{ scheme, address string }

func originOf(u *url.URL) origin {
	return origin{u.Scheme, net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme]))}
}

func (o origin) hostname() string {
	name, _, _ := net.SplitHostPort(o.address)
	return name
}

// host is the Host header.
func (o origin) host() string { return strings.TrimSuffix(o.address, ":"+defaultPorts[o.scheme]) }

func (o origin) String() string { return o.scheme + "://" + o.host() }

// address is a route's URL, split so that arguments can reach only its path and query.
type address struct {
	// origin has only a scheme when the service is discovered.
	origin     origin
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
	a := &address{origin: origin{scheme: cmp.Or(strings.ToLower(protocol), "http")}}
	rest, _, _ := strings.Cut(strings.TrimSpace(rawURL), "#")
	if strings.ContainsFunc(rest, unicode.IsControl) {
		return nil, model.Invalid("url", "backend.control_characters", "must not hold line breaks or other control characters")
	}
	if strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, instancePlaceholder) {
		a.discovered, rest = true, strings.TrimPrefix(rest, instancePlaceholder)
	} else {
		scheme, afterScheme, _ := strings.Cut(rest, "://")
		end := strings.IndexAny(afterScheme+"/", "/?")
		if err := a.parseOrigin(strings.ToLower(scheme), afterScheme[:min(end, len(afterScheme))]); err != nil {
			return nil, err
		}
		rest = afterScheme[end:]
	}
	if !isHTTP(a.origin.scheme) {
		return nil, model.Invalid("protocol", "backend.should_http_https", "should be http or https")
	}
	return a, a.parseTarget(rest)
}

func isHTTP(scheme string) bool { return scheme == "http" || scheme == "https" }

func (a *address) parseOrigin(scheme, authority string) error {
	switch {
	case !isHTTP(scheme):
		return model.Invalid("url", "backend.route_scheme", "should start with http:// or https://, or with / for a discovered service")
	case authority == instancePlaceholder:
		a.origin.scheme, a.discovered = scheme, true
		return nil
	case strings.Contains(authority, "{{"):
		return model.Invalid("url", "backend.can_take_argument_only", "can take an {{argument}} only in its path or query, not in its host or port")
	}
	parsed, err := url.Parse(scheme + "://" + authority)
	if err == nil && strings.ContainsFunc(parsed.Host, func(r rune) bool { return r > unicode.MaxASCII }) {
		var name string
		name, err = idna.Lookup.ToASCII(parsed.Hostname())
		parsed.Host = net.JoinHostPort(name, parsed.Port())
	}
	if err != nil || parsed.Hostname() == "" {
		return model.Invalid("url", "backend.route_host", "should have a valid host, as in https://api.example.com/path")
	}
	if port, err := strconv.ParseUint(cmp.Or(parsed.Port(), "80"), 10, 16); err != nil || port == 0 {
		return model.Invalid("url", "backend.route_port", "should have a port from 1 to 65535")
	}
	a.origin, a.user = originOf(parsed), parsed.User
	return nil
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
				return model.Invalid("url", "backend.single_path_write_argument", "has a single { in its path; write an argument as {{name}}")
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
		if decoded, err := url.QueryUnescape(name); err == nil {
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
		if name = strings.TrimSpace(name); !closed || name == "" || strings.Contains(name, "{") {
			return nil, model.Invalid("url", "backend.not_followed_argument_name", "has a {{ that is not followed by an argument's name and }}")
		}
		t, text = append(t, piece{argument: name}), rest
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
