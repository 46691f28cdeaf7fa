package model

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Role is what a user may do in the console, in every namespace. It opens no server: access rules do that.
type Role string

// The roles.
const (
	Administrator Role = "administrator"
	Editor        Role = "editor"
	Viewer        Role = "viewer"
	Member        Role = "member"
)

// Roles lists the roles, weakest first.
var Roles = []Role{Member, Viewer, Editor, Administrator}

// Scopes are the scopes that the role holds. An unknown role holds none.
func (r Role) Scopes() Scopes {
	switch r {
	case Administrator:
		return Scopes{Host}
	case Editor:
		return Scopes{Self, ToolsCall, WebWrite, RegistryWrite}
	case Viewer:
		return Scopes{Self, WebRead, RegistryRead}
	case Member:
		return Scopes{Self}
	default:
		return nil
	}
}

// User is a person who can sign in.
type User struct {
	ID           string   `json:"id"`
	Name         string   `json:"name"`
	Role         Role     `json:"role"`
	Groups       []string `json:"groups,omitempty"`
	Disabled     bool     `json:"disabled,omitzero"`
	PasswordHash string   `json:"-"`
	CreatedAt    Time     `json:"createdAt"`
	LastSignInAt Time     `json:"lastSignInAt,omitzero"`
}

// Actor names the user in the logs.
func (u *User) Actor() string { return "user:" + u.Name }

const (
	maxUserName  = 64
	maxGroupName = 200
)

// The length is checked separately: a repeat count would make the compiled pattern megabytes large.
var userName = regexp.MustCompile(`^[\p{L}\p{N}_][\p{L}\p{N}_.@-]*$`)

// CanonicalName is a user's or a group's name as it is stored. It forgives what a phone's keyboard
// does: a capital and a trailing space.
func CanonicalName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// CheckUserName refuses a canonical name that no user can have, blaming field.
func CheckUserName(field, name string) error {
	if !userName.MatchString(name) || utf8.RuneCountInString(name) > maxUserName {
		return Invalid(field, "account.user_name", "should be up to 64 letters, digits and . _ - @, with no spaces")
	}
	return nil
}

// CheckGroupName is lenient, since identity providers have groups such as "/eng/Web Team". It
// refuses a comma, which is most likely two names, and a star, which would look like a pattern.
func CheckGroupName(field, name string) error {
	unfit := func(r rune) bool { return r == ',' || r == '*' || !unicode.IsPrint(r) }
	if name == "" || utf8.RuneCountInString(name) > maxGroupName || strings.ContainsFunc(name, unfit) {
		return Invalid(field, "account.group_name",
			"%q should be one group's name: up to 200 characters, with no comma or star", Head(name, maxGroupName))
	}
	return nil
}

// CanonicalGroups checks the names of groups, and returns each once, in order.
func CanonicalGroups(field string, names []string) (groups []string, err error) {
	for _, name := range names {
		group := CanonicalName(name)
		if err := CheckGroupName(field, group); err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	slices.Sort(groups)
	return slices.Compact(groups), nil
}
