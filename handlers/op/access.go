package op

import "github.com/catflap/catflap/db/model"

// RuleRights are the rights that access rules give together.
func RuleRights(rules model.AccessRules) Rights {
	grants := make([]Grant, len(rules))
	for i, rule := range rules {
		grants[i] = Grant{Scopes: rule.Scopes, Tools: rule.Tools, ReadOnly: rule.ReadOnly}
	}
	return RightsOf(grants...)
}
