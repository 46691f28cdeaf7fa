package model

import (
	"path"
	"slices"
	"strings"
)

// Scope names a set of things that a caller may do.
type Scope string

const (
	ToolsCall     Scope = "tools.call"
	WebRead       Scope = "web.read"
	WebWrite      Scope = "web.write"
	RegistryRead  Scope = "registry.read"
	RegistryWrite Scope = "registry.write"
	Admin         Scope = "admin"
	// Host covers what concerns the whole installation: users, backups, commands.
	// No key can hold it, so no MCP door reaches those.
	Host Scope = "host"
	// Self covers a signed-in user's own keys, calls and the like. Every role holds it, and no key can.
	Self Scope = "self"
)

// KeyScopes are the scopes that a key can be given.
var KeyScopes = Scopes{ToolsCall, WebRead, WebWrite, RegistryRead, RegistryWrite, Admin}

// Scopes are the scopes that a caller holds.
type Scopes []Scope

// Allow reports whether any held scope is, or includes, the needed one.
func (held Scopes) Allow(needed Scope) bool {
	return slices.ContainsFunc(held, func(scope Scope) bool {
		switch scope {
		case needed, Host:
			return true
		case Admin:
			return needed != Host && needed != Self
		case WebWrite:
			return needed == WebRead
		case RegistryWrite:
			return needed == RegistryRead
		default:
			return false
		}
	})
}

// Within returns the scopes, of those that a key can have, which both sets allow.
func (held Scopes) Within(limit Scopes) Scopes {
	return slices.DeleteFunc(slices.Clone(KeyScopes), func(scope Scope) bool {
		return !held.Allow(scope) || !limit.Allow(scope)
	})
}

// Globs are name patterns with * and ?.
type Globs []string

// Match reports whether any pattern matches the name.
func (globs Globs) Match(name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(glob, name) // Check refuses malformed patterns before they are stored.
		return matched
	})
}

// MatchName reports whether a glob matches a tool's name, in which a slash is a character like any other.
func MatchName(glob, name string) bool {
	if glob == name || !IsGlob(glob) {
		return glob == name
	}
	matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched
}

// IsGlob reports whether a pattern can match anything but itself.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, `*?[\`) }

// IsDenial reports whether a pattern in a list of tools takes tools away.
func IsDenial(pattern string) bool { return strings.HasPrefix(pattern, "!") }

// Check refuses a malformed pattern or a denial, blaming field.
func (globs Globs) Check(field string) error {
	at := slices.IndexFunc(globs, IsDenial)
	if at >= 0 {
		return Invalid(field, "model.glob_denial",
			"%q cannot start with !, which denies only in a list of the tools that a caller may use", globs[at])
	}
	return globs.CheckWithDenials(field)
}

// CheckWithDenials is Check for a caller's list of tools.
func (globs Globs) CheckWithDenials(field string) error {
	for _, pattern := range globs {
		glob := strings.TrimPrefix(pattern, "!")
		_, err := path.Match(glob, "")
		// A shell reads [!a] as "not a", but here it would be "! or a".
		misleading := IsDenial(glob) || strings.Contains(glob, "[!") || glob != strings.TrimSpace(glob)
		if err != nil || glob == "" || misleading {
			return Invalid(field, "model.glob_invalid", "%q is not a valid pattern; use * and ? as in web_list_*", pattern)
		}
	}
	return nil
}
