package site_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/site"
)

const (
	loopback   = "127.0.0.1:8848"
	everywhere = "0.0.0.0:8848"
	public     = "https://mcp.example.com/gateway"
)

func newSite(t *testing.T, listen, publicURL string) *site.Site {
	t.Helper()
	s, err := site.New(listen, publicURL)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func request(host string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Host = host
	return r
}

func TestBadAddressesAreRefusedByTheirFlag(t *testing.T) {
	for _, test := range []struct{ listen, publicURL, flag string }{
		{"8848", "", "--listen"},
		{"", "", "--listen"},
		{loopback, "example.com", "--public-url"},
		{loopback, "ftp://example.com", "--public-url"},
		{loopback, "https://", "--public-url"},
		{loopback, "https://me:password@example.com", "--public-url"},
		{loopback, "https://example.com?a=b", "--public-url"},
		{loopback, "https://example.com#a", "--public-url"},
		{loopback, "https://exa mple.com", "--public-url"},
	} {
		_, err := site.New(test.listen, test.publicURL)
		if err == nil || !strings.HasPrefix(err.Error(), test.flag) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestWhereTheSiteIsReached(t *testing.T) {
	type reached struct {
		url, atIP, basePath string
		secure, hidden      bool
	}
	const ip, local, remote = "192.0.2.7", "http://127.0.0.1:8848", "http://192.0.2.7:8848"
	for _, test := range []struct {
		listen, publicURL string
		want              reached
	}{
		{loopback, "", reached{local, local, "", false, true}},
		{everywhere, "", reached{local, remote, "", false, false}},
		{":8848", "", reached{local, remote, "", false, false}},
		{"[::]:8848", "", reached{local, remote, "", false, false}},
		{"[::1]:8848", "", reached{"http://[::1]:8848", "http://[::1]:8848", "", false, true}},
		{loopback, public + "/", reached{public, local, "/gateway", true, true}},
		{everywhere, "http://h.test/a%20b", reached{"http://h.test/a%20b", remote, "/a%20b", false, false}},
	} {
		s := newSite(t, test.listen, test.publicURL)
		got := reached{s.URL(), s.URLAt(ip), s.BasePath(), s.Secure(), s.HiddenFrom(ip)}
		if got != test.want || s.HiddenFrom("") || s.HiddenFrom("127.0.0.1") {
			t.Errorf("%s %s: got %+v, want %+v", test.listen, test.publicURL, got, test.want)
		}
	}
}

func TestCheckHost(t *testing.T) {
	for _, test := range []struct {
		listen, publicURL, host string
		allowed                 bool
	}{
		{loopback, "", "127.0.0.1:8848", true},
		{loopback, "", "LOCALHOST", true},
		{loopback, "", "[::1]:8848", true},
		{loopback, "", "", false},
		{loopback, "", "0.0.0.0:8848", false},
		{loopback, "", "other.test:8848", false},
		{loopback, "", "localhost.other.test", false},
		{loopback, "", "127.0.0.1.other.test", false},
		{"localhost:8848", "", "other.test", false},
		{loopback, public, "MCP.example.com:443", true},
		{loopback, public, "localhost", true},
		{loopback, public, "a.mcp.example.com", false},
		{everywhere, "", "other.test", true},
	} {
		err := newSite(t, test.listen, test.publicURL).CheckHost(request(test.host))
		if (err == nil) != test.allowed {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestCheckOrigin(t *testing.T) {
	for _, test := range []struct {
		publicURL, origin string
		allowed           bool
	}{
		{"", "", true},
		{"", "http://localhost:6274", true},
		{"", "http://[::1]:6274", true},
		{"", "null", false},
		{"", "://", false},
		{"", "http://localhost.other.test", false},
		{"", "https://mcp.example.com", false},
		{public, "https://MCP.example.com", true},
		{public, "https://mcp.example.com:443", true},
		{public, "http://127.0.0.1", true},
		{public, "http://mcp.example.com", false},
		{public, "https://mcp.example.com:8443", false},
		{public, "https://mcp.example.com.other.test", false},
		{"http://h.test:80", "http://h.test", true},
	} {
		for _, listen := range []string{loopback, everywhere} {
			r := request("localhost")
			r.Header.Set("Origin", test.origin)
			err := newSite(t, listen, test.publicURL).CheckOrigin(r)
			if (err == nil) != test.allowed {
				t.Errorf("%s %+v: got %v", listen, test, err)
			}
		}
	}
}

func TestIsLocal(t *testing.T) {
	for _, test := range []struct {
		listen, publicURL, host, header string
		http10, local                   bool
	}{
		{listen: loopback, host: "localhost", local: true},
		{listen: "[::1]:8848", host: "[::1]:8848", header: "User-Agent", local: true},
		{listen: everywhere, host: "localhost"},
		{listen: loopback, publicURL: public, host: "localhost"},
		{listen: loopback, host: "other.test"},
		{listen: loopback, host: "localhost", http10: true}, // As nginx speaks by default.
		{listen: loopback, host: "localhost", header: "Forwarded"},
		{listen: loopback, host: "localhost", header: "Via"},
		{listen: loopback, host: "localhost", header: "x-real-ip"},
		{listen: loopback, host: "localhost", header: "X-Forwarded-For"},
		{listen: loopback, host: "localhost", header: "X-Forwarded-Proto"},
	} {
		r := request(test.host)
		if test.header != "" {
			r.Header.Set(test.header, "")
		}
		if test.http10 {
			r.ProtoMinor = 0
		}
		if newSite(t, test.listen, test.publicURL).IsLocal(r) != test.local {
			t.Errorf("%+v: got the opposite", test)
		}
	}
}
