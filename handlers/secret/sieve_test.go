package secret

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestASieveAgreesWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := func(length, alphabet int) []byte {
		text := make([]byte, length)
		for at := range text {
			text[at] = byte('a' + random.IntN(alphabet))
		}
		return text
	}
	for length := range 50 {
		for _, alphabet := range []int{2, 26} {
			text := letters(length, alphabet)
			s := newSieve(string(text))
			for at := range 3 * length {
				body := letters(at+length+random.IntN(2)*random.IntN(60), alphabet)
				copy(body[at:], text)
				for _, body := range [][]byte{body, body[:at+length-1]} {
					if s.isIn(body) != bytes.Contains(body, text) {
						t.Fatalf("%q in %q gives %v", text, body, s.isIn(body))
					}
				}
			}
		}
	}
}
