// Package signed turns small values into tokens that only this installation can have made.
package signed

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json"
)

// Codec signs and checks one kind of token. Its holder can read the value, but not change it.
type Codec[T any] struct {
	prefix string
	key    []byte
}

// New derives a key for each prefix, so that no kind of token passes for another.
func New[T any](prefix string, derive func(label string) []byte) Codec[T] {
	return Codec[T]{prefix: prefix, key: derive("signed " + prefix)}
}

// Sign makes a token of a value whose strings are valid UTF-8.
func (c Codec[T]) Sign(value T) string {
	encoded, _ := json.Marshal(value) // Plain structs of valid text always encode.
	body := c.prefix + base64.RawURLEncoding.EncodeToString(encoded)
	return body + "." + c.MAC(body)
}

// Verify returns the value of a token that Sign made.
func (c Codec[T]) Verify(token string) (value T, ok bool) {
	body, mac, _ := strings.Cut(token, ".")
	if !c.IsMAC(body, mac) {
		return value, false
	}
	encoded, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(body, c.prefix))
	if err != nil {
		return value, false
	}
	err = json.Unmarshal(encoded, &value)
	return value, err == nil
}

// MAC is the signature of a text.
func (c Codec[T]) MAC(text string) string {
	mac := hmac.New(sha256.New, c.key)
	mac.Write([]byte(text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// IsMAC checks a signature in constant time.
func (c Codec[T]) IsMAC(text, mac string) bool { return hmac.Equal([]byte(c.MAC(text)), []byte(mac)) }
