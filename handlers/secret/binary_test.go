package secret

import (
	"encoding/base64"
	"testing"
)

func TestBinaryContentKeepsItsLengthAndLosesItsSecrets(t *testing.T) {
	scrubber := ForValue("X-Pass", "hunter2-Xy77")
	for body, want := range map[string]string{
		"\x00abhunter2-Xy77c\xff": "\x00ab************c\xff",
		"abhunter2-Xy77":          "ab************",
		"\x89PNG hunter2":         "\x89PNG hunter2",
	} {
		encode := func(text string) string {
			return `{"blob":"` + base64.StdEncoding.EncodeToString([]byte(text)) + `"}`
		}
		got := scrubber.Replace(encode(body))
		if got != encode(want) {
			t.Errorf("%q as a blob: got %s, want %s", body, got, encode(want))
		}
	}
}
