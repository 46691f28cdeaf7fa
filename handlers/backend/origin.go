package backend

import (
	"cmp"
	"encoding/base64"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/catflap/catflap/db/model"
)

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// Origin is where a connection goes. Its Address always has a port.
type Origin struct{ Scheme, Address string }

func originOf(u *url.URL) Origin {
	port := cmp.Or(u.Port(), defaultPorts[u.Scheme])
	return Origin{u.Scheme, net.JoinHostPort(strings.ToLower(u.Hostname()), port)}
}

// ParseOrigin reads the [user:password@]host[:port] of a URL. An error blames the field "url", and
// never quotes it, because it may hold a password.
func ParseOrigin(scheme, authority string) (Origin, *url.Userinfo, error) {
	parsed, err := url.Parse(scheme + "://" + authority)
	if err == nil && !isASCII(parsed.Host) {
		var name string
		name, err = idna.Lookup.ToASCII(parsed.Hostname())
		parsed.Host = net.JoinHostPort(name, parsed.Port())
	}
	if err != nil || parsed.Hostname() == "" {
		return Origin{}, nil, model.Invalid("url", "backend.url_host",
			"should have a valid host, as in https://api.example.com/path")
	}
	port, err := strconv.ParseUint(cmp.Or(parsed.Port(), "80"), 10, 16)
	if err != nil || port == 0 {
		return Origin{}, nil, model.Invalid("url", "backend.url_port", "should have a port from 1 to 65535")
	}
	return originOf(parsed), parsed.User, nil
}

func (o Origin) hostname() string {
	name, _, _ := net.SplitHostPort(o.Address)
	return name
}

// host is the Host header.
func (o Origin) host() string { return strings.TrimSuffix(o.Address, ":"+defaultPorts[o.Scheme]) }

func (o Origin) String() string { return o.Scheme + "://" + o.host() }

// IsHTTP reports whether a Client can call URLs of a scheme.
func IsHTTP(scheme string) bool { return scheme == "http" || scheme == "https" }

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// BasicAuth is the Authorization header for the user and password in a URL.
func BasicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}
