package authorize

import (
	"net/url"
	"testing"
)

func FuzzRedirect(f *testing.F) {
	f.Add("http://127.0.0.1/callback", "http://127.0.0.1:4000/callback")
	f.Add("http://localhost:1/a?b", "http://localhost:1@a.invalid/a?b")
	f.Add("https://a.invalid/cb", "https://a.invalid:8443/cb")
	f.Fuzz(func(t *testing.T, registered, asked string) {
		if isUnsafeRedirect(registered) || !allowsRedirect([]string{registered}, asked) {
			return
		}
		want, _ := url.Parse(registered) // One that does not parse is unsafe.
		got, err := url.Parse(asked)
		if err != nil || got.Scheme != want.Scheme || got.Hostname() != want.Hostname() || got.Path != want.Path ||
			(got.Port() != want.Port() && !isLoopback(want)) {
			t.Errorf("%q passes for %q", asked, registered)
		}
	})
}
