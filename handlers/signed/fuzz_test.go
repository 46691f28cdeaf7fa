package signed_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/signed"
)

func FuzzOnlyTheSignedTokenPasses(f *testing.F) {
	derive := func(label string) []byte { return []byte("key for " + label) }
	access := signed.New[string]("at_", derive)
	refresh := signed.New[string]("rt_", derive)
	f.Add("alice", "=", uint8(200), uint8(0))
	f.Add("猫.", "\n", uint8(5), uint8(0))
	f.Add("", "rt_", uint8(0), uint8(3))
	f.Fuzz(func(t *testing.T, value, inserted string, at, removed uint8) {
		value = strings.ToValidUTF8(value, "?")
		token := access.Sign(value)
		got, ok := access.Verify(token)
		if !ok || got != value {
			t.Errorf("%q came back as %q", value, got)
		}
		start := min(int(at), len(token))
		edited := token[:start] + inserted + token[min(start+int(removed), len(token)):]
		_, passes := access.Verify(edited)
		_, passesAsRefresh := refresh.Verify(edited)
		if passes != (edited == token) || passesAsRefresh {
			t.Errorf("%q passes for %q", edited, token)
		}
	})
}
