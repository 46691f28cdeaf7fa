package console

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func showAccess(v *visit, s shownServer) error {
	access, err := do(v, registry.GetAccess{ServerRef: s.ref()})
	if err != nil {
		return err
	}
	view := web.AccessView{Access: access}
	if v.query("user") == "" {
		return v.render(web.AccessPage(s.ServerDetail, view))
	}
	explanation, err := do(v, registry.ExplainAccess{ServerRef: s.ref(), User: v.query("user")})
	switch {
	case err == nil:
		view.Explanation = &explanation
		matching := searched(v, explanation.Tools, func(verdict registry.Verdict) string { return verdict.Tool })
		view.Verdicts, view.Paging = pageOf(v, matching)
	case model.CodeOf(err) != model.NotFound:
		return err
	}
	return v.render(web.AccessPage(s.ServerDetail, view))
}

// shownRule is one of a server's access rules, or the place after them for a new one.
type shownRule struct {
	server shownServer
	rules  model.AccessRules
	at     int
}

// onRule gives a handler the rule that the path numbers, or a new one if it numbers none.
func onRule(handle func(*visit, shownRule) error) func(*visit) error {
	return onServer(func(v *visit, s shownServer) error {
		access, err := do(v, registry.GetAccess{ServerRef: s.ref()})
		if err != nil {
			return err
		}
		if v.param("number") == "" {
			return handle(v, shownRule{s, access.Access, len(access.Access)})
		}
		number, err := strconv.Atoi(v.param("number"))
		if err != nil || number < 1 || number > len(access.Access) {
			return model.Missing("access rule", v.param("number"))
		}
		return handle(v, shownRule{s, access.Access, number - 1})
	})
}

// replace puts any rules in this one's place, and reports whether that was accepted.
func (r shownRule) replace(v *visit, f *web.Form, seen op.Seen, with ...model.AccessRule) bool {
	rules := append(model.AccessRules{}, r.rules...)
	rules = slices.Replace(rules, r.at, min(r.at+1, len(rules)), with...)
	_, err := do(v, registry.SetAccess{ServerRef: r.server.ref(), Access: rules, Seen: seen})
	return v.accept(f, err)
}

// ruleForm is a rule as its form has it: one name, and what kind of thing it names.
type ruleForm struct {
	model.AccessRule
	Whom string `json:"whom"`
	Name string `json:"name"`
}

func ruleFormOf(rule model.AccessRule) ruleForm {
	form := ruleForm{AccessRule: rule, Whom: "group", Name: cmp.Or(rule.User, rule.Group)}
	if rule.User != "" {
		form.Whom = "user"
	} else if rule.Everyone {
		form.Whom = "everyone"
	}
	return form
}

func (form ruleForm) rule() (model.AccessRule, error) {
	rule := form.AccessRule
	rule.Scopes = append(model.Scopes{}, rule.Scopes...) // No box ticked is refused, and not the default.
	rule.Everyone = form.Whom == "everyone"
	if !rule.Everyone && strings.TrimSpace(form.Name) == "" {
		return rule, model.Invalid("name", "console.rule_name", "give the name of the group or the user")
	}
	if rule.Everyone && strings.TrimSpace(form.Name) != "" {
		return rule, model.Invalid("name", "console.rule_everyone", "leave it empty in a rule for everyone")
	}
	switch form.Whom {
	case "group":
		rule.Group = form.Name
	case "user":
		rule.User = form.Name
	}
	return registry.CheckAccessRule(rule)
}

func editRule(v *visit, r shownRule) error {
	shown := model.AccessRule{Scopes: usualScopes(r.server)}
	if r.at < len(r.rules) {
		shown = r.rules[r.at]
	}
	f := web.FormOf(ruleFormOf(shown))
	seen := v.seen(f, op.SeenAs(r.rules))
	var posted ruleForm
	if v.decode(f, &posted) {
		rule, err := posted.rule()
		if v.accept(f, err) && r.replace(v, f, seen, rule) {
			return v.done(r.server.path("access"), "access.saved")
		}
		if f.Error.Field == "user" || f.Error.Field == "group" {
			blameInstead(f, "name")
		}
	}
	return v.render(web.AccessRulePage(r.server.key(), r.at+1, f))
}

func deleteRule(v *visit, r shownRule) error {
	f := web.FormOf(nil)
	seen := v.seen(f, op.SeenAs(r.rules))
	if v.r.Method == http.MethodPost && r.replace(v, f, seen) {
		return v.done(r.server.path("access"), "access.saved")
	}
	return v.render(web.DeleteAccessRulePage(r.server.key(), r.at+1, r.rules[r.at], f))
}
