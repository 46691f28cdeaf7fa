package upstream

import (
	"bytes"
	"unicode/utf8"

	"github.com/catflap/catflap/handlers/wire"
)

// maxBannerObjects bounds the places in one line that are tried as the start of a message.
const maxBannerObjects = 16

// validUTF8 replaces bytes for which a strict client would reject the whole message.
func validUTF8(body []byte) []byte {
	if utf8.Valid(body) {
		return body
	}
	return bytes.ToValidUTF8(body, []byte("\uFFFD"))
}

// cutBanner finds the message after text that a command printed without a newline. message is nil if there is none.
func (conn *connection) cutBanner(line []byte) (banner, message []byte) {
	at := 0
	for range maxBannerObjects {
		next := bytes.Index(line[at+1:], []byte(`{"`))
		if next < 0 {
			break
		}
		at += 1 + next
		messages, _, failure := wire.Parse(line[at:])
		if failure == nil && conn.isExpected(&messages[0]) {
			return line[:at], line[at:]
		}
	}
	return line, nil
}

// isExpected tells a server's own message from one of Catflap's that it quotes in a log line.
func (conn *connection) isExpected(m *wire.Message) bool {
	if m.Invalid != nil {
		return false
	}
	if m.Method == "" {
		return conn.callWith(m.ID) != nil
	}
	return capabilityFor[m.Method] != ""
}
