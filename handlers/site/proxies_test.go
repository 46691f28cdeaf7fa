package site_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/catflap/catflap/handlers/site"
)

func TestTheClientBehindProxies(t *testing.T) {
	proxies, err := site.ParseProxies([]string{"10.0.0.0/8", " ::1"})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.0.2.1:5", []string{"192.0.2.9"}, "192.0.2.1"},
		{"10.0.0.1:5", nil, "10.0.0.1"},
		{"10.0.0.1:5", []string{"192.0.2.9"}, "192.0.2.9"},
		{"10.0.0.1:5", []string{"192.0.2.8, 192.0.2.9, 10.0.0.2"}, "192.0.2.9"},
		{"10.0.0.1:5", []string{"10.0.0.3", "192.0.2.9:4711"}, "192.0.2.9"},
		{"10.0.0.1:5", []string{"10.0.0.3, 10.0.0.2"}, "10.0.0.3"},
		{"10.0.0.1:5", []string{"192.0.2.9, unknown"}, "10.0.0.1"},
		{"[::1]:5", []string{"[2001:db8::1]:4711"}, "2001:db8::1"},
		{"[::1]:5", []string{"2001:db8::1%text"}, "2001:db8::1"},
		{"[::ffff:10.0.0.1]:5", []string{"::ffff:192.0.2.9"}, "192.0.2.9"},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.RemoteAddr = test.peer
		request.Header["X-Forwarded-For"] = test.forwarded
		got := ""
		note := func(_ http.ResponseWriter, r *http.Request) { got = site.Client(r) }
		proxies.Resolve(http.HandlerFunc(note)).ServeHTTP(httptest.NewRecorder(), request)
		if got != test.want {
			t.Errorf("%s for %q: got %s, want %s", test.peer, test.forwarded, got, test.want)
		}
	}
}
