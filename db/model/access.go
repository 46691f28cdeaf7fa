package model

import "slices"

// AccessRule opens a server to one person, to a group or to everyone who has an account.
type AccessRule struct {
	User          string `json:"user,omitzero" doc:"Name of a user. Give one of user, group and everyone."`
	Group         string `json:"group,omitzero" doc:"Name of a group."`
	Everyone      bool   `json:"everyone,omitzero" doc:"Every user who is not disabled."`
	Scopes        Scopes `json:"scopes,omitempty" doc:"Only tools.call when empty."`
	Tools         Globs  `json:"tools,omitempty" doc:"Only the tools that match these globs. One that starts with ! denies, whatever another rule allows."`
	ReadOnly      bool   `json:"readOnly,omitzero" doc:"Only the tools that are annotated read-only."`
	RatePerMinute int    `json:"ratePerMinute,omitzero" jsonschema:"minimum=0" doc:"Most tool calls a minute for each person. The highest that a person's rules state holds."`
}

// Covers reports whether the rule is about a user.
func (r *AccessRule) Covers(user *User) bool {
	return !user.Disabled && (r.Everyone || r.User == user.Name || slices.Contains(user.Groups, r.Group))
}

// AccessRules say who may use a server as themselves. Grants add up, and a denial in any of a person's rules wins.
type AccessRules []AccessRule

// Covering returns the rules that are about a user.
func (rules AccessRules) Covering(user *User) AccessRules {
	return slices.DeleteFunc(slices.Clone(rules), func(r AccessRule) bool { return !r.Covers(user) })
}

// Scopes are those that any of the rules gives.
func (rules AccessRules) Scopes() Scopes {
	return slices.DeleteFunc(slices.Clone(KeyScopes), func(scope Scope) bool {
		return !slices.ContainsFunc(rules, func(r AccessRule) bool { return slices.Contains(r.Scopes, scope) })
	})
}

// RatePerMinute is the highest that any of the rules states, and 0, for no limit, if none does.
func (rules AccessRules) RatePerMinute() (highest int) {
	for _, rule := range rules {
		highest = max(highest, rule.RatePerMinute)
	}
	return highest
}

// AccessSetting is a server's rules, and whether they were set by other means than an apply.
type AccessSetting struct {
	Rules  AccessRules
	ByHand bool
}
