// Package site knows where this Catflap is reached, and which requests may be trusted for it.
package site

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Site is the listening address and, behind a proxy, the public URL.
type Site struct {
	listen   string
	loopback bool
	public   *url.URL
	// TLS is set, before any use, when Catflap itself serves HTTPS.
	TLS bool
}

// New checks the two addresses. publicURL may be empty.
func New(listen, publicURL string) (*Site, error) {
	host, _, err := net.SplitHostPort(listen)
	if err != nil {
		return nil, model.Problemf("site.listen", "--listen should be HOST:PORT, such as 127.0.0.1:8848: %w", err)
	}
	s := &Site{listen: listen, loopback: isLoopback(host)}
	if publicURL == "" {
		return s, nil
	}
	s.public, err = url.Parse(strings.TrimRight(publicURL, "/"))
	if err != nil || !isBaseURL(s.public) {
		return nil, model.Problemf("site.public_url",
			"--public-url should look like https://example.com or https://example.com/gateway, not %q", publicURL)
	}
	return s, nil
}

func isBaseURL(u *url.URL) bool {
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	return isHTTP && u.Host != "" && u.User == nil && u.RawQuery == "" && u.Fragment == ""
}

// URL is where clients reach Catflap, without a trailing slash.
func (s *Site) URL() string {
	if s.public != nil {
		return s.public.String()
	}
	return s.DirectURL()
}

// DirectURL is where this machine reaches this process, past any proxy.
func (s *Site) DirectURL() string { return s.URLAt("") }

// URLAt is DirectURL with ip as the host, when Catflap listens on every interface.
func (s *Site) URLAt(ip string) string {
	host, port, _ := net.SplitHostPort(s.listen)
	address, err := netip.ParseAddr(host)
	if host == "" || (err == nil && address.IsUnspecified()) {
		host = cmp.Or(ip, "127.0.0.1")
	}
	if s.TLS {
		return "https://" + net.JoinHostPort(host, port)
	}
	return "http://" + net.JoinHostPort(host, port)
}

// HiddenFrom reports whether other machines cannot reach Catflap at ip, because it listens on loopback only.
func (s *Site) HiddenFrom(ip string) bool { return s.loopback && ip != "" && !isLoopback(ip) }

// BasePath is the public URL's path ("" or "/gateway"), which every link must start with.
func (s *Site) BasePath() string {
	if s.public == nil {
		return ""
	}
	return s.public.EscapedPath()
}

// Secure reports whether clients come over HTTPS.
func (s *Site) Secure() bool { return s.TLS || s.public != nil && s.public.Scheme == "https" }

// IsLocal reports whether a request can only have come from this machine: Catflap listens on
// loopback, has no public URL, and nothing suggests a proxy or a rebound DNS name.
func (s *Site) IsLocal(r *http.Request) bool {
	if !s.loopback || s.public != nil || !r.ProtoAtLeast(1, 1) || s.CheckHost(r) != nil {
		return false
	}
	for name := range r.Header {
		if name == "Forwarded" || name == "Via" || name == "X-Real-Ip" || strings.HasPrefix(name, "X-Forwarded-") {
			return false
		}
	}
	return true
}

// CheckHost refuses a foreign Host while listening on loopback, which is what DNS rebinding looks like.
func (s *Site) CheckHost(r *http.Request) error {
	if !s.loopback {
		return nil
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if isLoopback(host) || (s.public != nil && strings.EqualFold(host, s.public.Hostname())) {
		return nil
	}
	return model.Problemf("site.foreign_host",
		"host %q is not this server's; behind a proxy, start Catflap with --public-url", r.Host)
}

// CheckOrigin refuses a request made by a web page that is neither local nor the public URL's.
func (s *Site) CheckOrigin(r *http.Request) error {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return nil
	}
	page, err := url.Parse(origin)
	if err == nil && (isLoopback(page.Hostname()) || s.isPublicOrigin(page)) {
		return nil
	}
	return model.Problemf("site.foreign_origin",
		"origin %q is not allowed; it must be local or match --public-url", origin)
}

// isPublicOrigin reports whether a page has the scheme, host and port of the public URL.
func (s *Site) isPublicOrigin(page *url.URL) bool {
	if s.public == nil || page.Scheme != s.public.Scheme {
		return false
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[page.Scheme]
	return strings.EqualFold(strings.TrimSuffix(page.Host, defaultPort), strings.TrimSuffix(s.public.Host, defaultPort))
}

func isLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
