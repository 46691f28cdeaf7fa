package authorize

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// browserSchemes are those that a browser handles itself, and so belong to no app.
var browserSchemes = strings.Fields("about blob data file filesystem ftp javascript vbscript view-source ws wss")

func isUnsafeRedirect(address string) bool {
	parsed, err := url.Parse(address)
	// A host outside ASCII could pass for another on the consent page.
	odd := func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII || r == '#' || r == '\\' }
	if err != nil || parsed.User != nil || strings.ContainsFunc(address+parsed.Host, odd) {
		return true
	}
	switch parsed.Scheme {
	case "https":
		return parsed.Hostname() == ""
	case "http":
		return !isLoopback(parsed)
	default:
		return parsed.Scheme == "" || slices.Contains(browserSchemes, parsed.Scheme)
	}
}

func isLoopback(address *url.URL) bool {
	return address.Scheme == "http" && slices.Contains([]string{"127.0.0.1", "::1", "localhost"}, address.Hostname())
}

// allowsRedirect compares exactly, but for the port on loopback, which a native client picks each time.
func allowsRedirect(allowed []string, asked string) bool {
	matches := func(address string) bool { return withoutLoopbackPort(address) == withoutLoopbackPort(asked) }
	return !isUnsafeRedirect(asked) && slices.ContainsFunc(allowed, matches)
}

func withoutLoopbackPort(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !isLoopback(parsed) {
		return address
	}
	return strings.Replace(address, parsed.Host, strings.TrimSuffix(parsed.Host, ":"+parsed.Port()), 1)
}

// Destination is the part of a redirect URI that tells a person who gets their sign-in.
type Destination struct {
	Scheme string `json:"scheme"`
	Host   string `json:"host"`
	// Local means a program on the person's own computer.
	Local bool `json:"local"`
}

func (d Destination) String() string {
	if d.Scheme == "https" || d.Scheme == "http" {
		return d.Host
	}
	return d.Scheme + "://" + d.Host
}

func destinationOf(redirectURI string) Destination {
	parsed, _ := url.Parse(redirectURI) // allowsRedirect has passed it.
	return Destination{Scheme: parsed.Scheme, Host: parsed.Host, Local: parsed.Scheme != "https"}
}

// answerAt adds an authorization response to a redirect URI, and keeps the query that it has.
func (s *Service) answerAt(redirectURI, state string, answer url.Values) string {
	answer.Set("iss", s.Issuer)
	if state != "" {
		answer.Set("state", state)
	}
	if strings.Contains(redirectURI, "?") {
		return redirectURI + "&" + answer.Encode()
	}
	return redirectURI + "?" + answer.Encode()
}
