package op

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestAppendTextIsValidJSONForAnyBytes(t *testing.T) {
	pieces := []string{
		"a", "plain words of some length ", strings.Repeat("x", 61), `"`, `\`, "\n", "\x00", "\x1f", "\x7f", "<&>", "é", "猫", "猫猫猫猫猫猫猫猫猫猫猫",
		"😀", "\u2028", "\uFFFD", "\xff", "\x80", "\xe7\x8c", "\xf0\x9f", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		var text []byte
		for range random.IntN(12) {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		encoded := AppendText([]byte(" "), text, false)
		var result struct {
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
		}
		if err := json.Unmarshal(encoded, &result); err != nil || encoded[0] != ' ' || bytes.ContainsRune(encoded, '\n') {
			t.Fatalf("%q became %q: %v", text, encoded, err)
		}
		if got, want := result.Content[0].Text, string(bytes.Runes(text)); got != want {
			t.Fatalf("%q came back as %q", text, got)
		}
	}
}
