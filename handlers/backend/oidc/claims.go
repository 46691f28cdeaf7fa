package oidc

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

// claim finds a claim by its name, which may be a URL, or else by a path such as realm_access.roles.
func claim(claims gjson.Result, name string) gjson.Result {
	found := claims.Get(gjson.Escape(name))
	if found.Exists() {
		return found
	}
	for step := range strings.SplitSeq(name, ".") {
		claims = claims.Get(gjson.Escape(step))
	}
	return claims
}

// groupsIn reads one group or a list of them. A name that no access rule could hold is left out.
func groupsIn(claims gjson.Result, name string) (groups []string) {
	if name == "" {
		return nil
	}
	for _, item := range claim(claims, name).Array() {
		group := model.CanonicalName(item.Str)
		if model.CheckGroupName("", group) == nil {
			groups = append(groups, group)
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// Groups are those in the named claim.
func (t *Token) Groups(claimName string) []string { return groupsIn(gjson.Parse(t.claims), claimName) }

// HasScope also knows that Entra ID is asked for api://APP/NAME, and puts only NAME in scp.
func (t *Token) HasScope(scope string) bool {
	if slices.Contains(t.Scopes, scope) {
		return true
	}
	return strings.Contains(scope, "://") && slices.Contains(t.scp, scope[strings.LastIndex(scope, "/")+1:])
}
