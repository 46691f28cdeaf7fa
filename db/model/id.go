package model

import (
	"crypto/sha256"
	"regexp"

	"github.com/google/uuid"
)

// Masked stands in for a secret on output, and means "keep it" on input.
const Masked = "********"

// NewID returns a UUID. Version 7 ascends with time, which keeps index writes on few pages.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Hash is what is stored in place of a key or token.
type Hash [sha256.Size]byte

// HashOf hashes a key or token.
func HashOf(secret string) Hash { return sha256.Sum256([]byte(secret)) }

// CanonicalNamespace maps "public" to the empty namespace, as Nacos does.
func CanonicalNamespace(name string) string {
	if name == "public" {
		return ""
	}
	return name
}

var namespaceName = regexp.MustCompile(`^[A-Za-z0-9_.-]{0,128}$`)

// CheckNamespace refuses a name that a new namespace cannot have, blaming field.
func CheckNamespace(field, name string) error {
	if !namespaceName.MatchString(name) {
		return Invalid(field, "model.namespace_name",
			"should be at most 128 letters, digits, dots, dashes and underscores")
	}
	// A browser resolves these as steps of a path.
	if name == "." || name == ".." {
		return Invalid(field, "model.namespace_dots", "cannot be . or ..")
	}
	return nil
}
