package model

import (
	"slices"
	"strings"
)

// Words lists the scopes as text.
func (held Scopes) Words() []string {
	words := make([]string, len(held))
	for i, scope := range held {
		words[i] = string(scope)
	}
	return words
}

// Spaced writes the scopes as OAuth does.
func (held Scopes) Spaced() string { return strings.Join(held.Words(), " ") }

// ScopesIn reads an OAuth scope parameter. Clients add words of their own, such as offline_access, which are dropped.
func ScopesIn(spaced string) Scopes {
	words := strings.Fields(spaced)
	return slices.DeleteFunc(slices.Clone(KeyScopes), func(s Scope) bool { return !slices.Contains(words, string(s)) })
}
