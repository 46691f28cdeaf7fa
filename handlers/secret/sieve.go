package secret

import (
	"bytes"
	"encoding/binary"
)

const (
	gramSize = 4
	// minSieved is the length from which skipping through a body beats reading all of it.
	minSieved = 12
	sieveBits = 11
)

// sieve finds a long text without reading most of a body. Of every stretch as long as the text it looks at
// four bytes, and searches around them only if the text may have those four.
type sieve struct {
	text  []byte
	grams [1 << sieveBits / 64]uint64
}

func newSieve(text string) *sieve {
	s := &sieve{text: []byte(text)}
	for at := 0; at+gramSize <= len(text); at++ {
		bit := hashGram(s.text[at:])
		s.grams[bit/64] |= 1 << (bit % 64)
	}
	return s
}

// hashGram is Fibonacci hashing of the first four bytes.
func hashGram(text []byte) uint32 {
	return binary.LittleEndian.Uint32(text) * 0x9e3779b1 >> (32 - sieveBits)
}

func (s *sieve) isIn(body []byte) bool {
	if len(s.text) < minSieved {
		return bytes.Contains(body, s.text)
	}
	reach := len(s.text) - gramSize
	for at := reach; at+gramSize <= len(body); at += reach + 1 {
		bit := hashGram(body[at:])
		if s.grams[bit/64]&(1<<(bit%64)) == 0 {
			continue
		}
		if bytes.Contains(body[at-reach:min(at+len(s.text), len(body))], s.text) {
			return true
		}
	}
	return false
}
