package model

import (
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"
)

// Digest fingerprints a stored value, together with the sealed credentials that its JSON leaves out.
func Digest[T any](value T, credentials []byte) string {
	encoded, _ := json.Marshal(value, json.Deterministic(true)) // What is stored came from JSON.
	return fmt.Sprintf("%x", sha256.Sum256(append(encoded, credentials...)))
}
