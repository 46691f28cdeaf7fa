package registry

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

type ExplainAccess struct {
	ServerRef
	User string `json:"user" jsonschema:"required,minLength=1" doc:"Name of the user."`
}

// Explanation is what one person may call on a server, and why.
type Explanation struct {
	User model.User `json:"user"`
	// Rules are the numbers of the rules that cover the person, counted from 1.
	Rules         []int     `json:"rules"`
	RatePerMinute int       `json:"ratePerMinute,omitzero"`
	Tools         []Verdict `json:"tools"`
}

// Verdict says whether a person may call one tool.
type Verdict struct {
	Tool    string `json:"tool"`
	Allowed bool   `json:"allowed"`
	Reason  string `json:"reason"`
	// Phrase is Reason in a form that can be translated.
	Phrase model.Phrase `json:"-"`
}

func (ExplainAccess) Spec() op.Spec {
	return op.Spec{
		Name: "registry_explain_access", Scope: model.Host, Effect: op.Reads,
		Description: "Say which of a server's live tools a person may call, and which rule decides each.",
	}
}

func (in ExplainAccess) Run(ctx context.Context, s *Service, r *op.Request) (out Explanation, err error) {
	err = readServer(ctx, r, in.Server, func(tx *db.Tx, server *model.Server) error {
		out.User, err = tx.User(model.CanonicalName(in.User))
		if err != nil {
			return model.Within("user", err)
		}
		access, err := tx.AccessSetting(server.ID)
		if err != nil {
			return err
		}
		switches, err := tx.Switches(server.ID)
		if err != nil {
			return err
		}
		tools, err := s.Catalog.LiveInfos(tx, server)
		out.explain(access.Rules, tools, catalog.SwitchStates(switches, tools))
		return err
	})
	return out, err
}

// explain takes each verdict from the rights that a call is checked against, and only its reason from the rules.
func (e *Explanation) explain(rules model.AccessRules, tools []*op.Info, states []catalog.SwitchState) {
	for i := range rules {
		if rules[i].Covers(&e.User) {
			e.Rules = append(e.Rules, i+1)
		}
	}
	covering := rules.Covering(&e.User)
	e.RatePerMinute = covering.RatePerMinute()
	caller := op.Caller{Scopes: covering.Scopes(), Rights: op.RuleRights(covering)}
	for i, tool := range tools {
		reason := e.reason(covering, tool)
		if caller.May(tool) && !states[i].Enabled {
			reason = model.Phrasef("registry.why_switched_off", "it is switched off for everyone")
		}
		allowed := caller.May(tool) && states[i].Enabled
		e.Tools = append(e.Tools, Verdict{Tool: tool.Name, Allowed: allowed, Reason: reason.Text, Phrase: reason})
	}
}

func (e *Explanation) reason(covering model.AccessRules, tool *op.Info) model.Phrase {
	if e.User.Disabled {
		return model.Phrasef("registry.why_disabled", "the user is disabled")
	}
	if len(covering) == 0 {
		return model.Phrasef("registry.why_no_rule", "no rule covers the user")
	}
	for i, rule := range covering {
		for _, pattern := range rule.Tools {
			if model.IsDenial(pattern) && tool.MatchedBy(pattern) {
				return model.Phrasef("registry.why_denied", "rule %d denies it with %s", e.Rules[i], pattern)
			}
		}
	}
	admits := func(rule model.AccessRule) bool { return op.RuleRights(model.AccessRules{rule}).Admit(tool) }
	admitting := slices.IndexFunc(covering, admits)
	if admitting >= 0 {
		return model.Phrasef("registry.why_allowed", "rule %d allows it", e.Rules[admitting])
	}
	for i, rule := range covering {
		rule.ReadOnly = false
		if admits(rule) {
			return model.Phrasef("registry.why_read_only", "rule %d is read-only, and the tool is not", e.Rules[i])
		}
	}
	if !covering.Scopes().Allow(tool.Scope) {
		return model.Phrasef("registry.why_no_scope", "none of the user's rules has the %s scope", tool.Scope)
	}
	return model.Phrasef("registry.why_unmatched", "no rule with the %s scope has a pattern for it", tool.Scope)
}
