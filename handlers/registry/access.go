package registry

import (
	"context"
	"fmt"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// AccessOperations lists the operations on who may use a server as themselves, and on their own keys.
func (s *Service) AccessOperations() []op.Tool {
	return []op.Tool{
		op.Define(s.Store, s, GetAccess{}),
		op.Define(s.Store, s, SetAccess{}),
		op.Define(s.Store, s, ExplainAccess{}),

		op.Define(s.Store, s, ListOwnServers{}),
		op.Define(s.Store, s, ListOwnKeys{}),
		op.Define(s.Store, s, CreateOwnKey{}),
		op.Define(s.Store, s, RevokeOwnKey{}),
	}
}

// CheckAccess validates rules, and returns them in the form in which they are stored.
func CheckAccess(rules model.AccessRules) (model.AccessRules, error) {
	checked := make(model.AccessRules, len(rules))
	for i, rule := range rules {
		var err error
		checked[i], err = CheckAccessRule(rule)
		if err != nil {
			return nil, model.Within(fmt.Sprintf("access.%d", i), err)
		}
	}
	return checked, nil
}

// CheckAccessRule is CheckAccess for one rule.
func CheckAccessRule(rule model.AccessRule) (model.AccessRule, error) {
	rule.User = model.CanonicalName(rule.User)
	rule.Group = model.CanonicalName(rule.Group)
	var err error
	switch {
	case rule.User != "" && rule.Group == "" && !rule.Everyone:
		err = model.CheckUserName("user", rule.User)
	case rule.User == "" && rule.Group != "" && !rule.Everyone:
		err = model.CheckGroupName("group", rule.Group)
	case rule.User != "" || rule.Group != "" || !rule.Everyone:
		err = model.Invalid("group", "registry.access_whom", "give exactly one of group, user and everyone")
	}
	if err != nil {
		return rule, err
	}
	if rule.Scopes == nil {
		rule.Scopes = model.Scopes{model.ToolsCall}
	}
	rule.Scopes = model.AccessRules{rule}.Scopes()
	if len(rule.Scopes) == 0 {
		return rule, model.Invalid("scopes", "registry.key_needs_scope", "must hold at least one scope")
	}
	return rule, rule.Tools.CheckWithDenials("tools")
}

// MayChangeAccess refuses a person who holds the admin scope through a rule, and could raise their own rights.
func MayChangeAccess(caller *op.Caller) error {
	if caller.UserID != "" && !caller.Scopes.Allow(model.Host) {
		return model.Errorf(model.PermissionDenied, "registry.access_by_person",
			"a person changes access rules only as an administrator, in the console or on the command line")
	}
	return nil
}

// AccessWarnings names the patterns that match no tool and the rules that cover nobody, which may be mistyped.
func (s *Service) AccessWarnings(
	tx *db.Tx, caller *op.Caller, server *model.Server, rules model.AccessRules,
) ([]model.Phrase, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	inventory, err := s.Catalog.Inventory(tx, server)
	if err != nil {
		return nil, err
	}
	var warnings []model.Phrase
	for _, rule := range rules {
		warnings = append(warnings, inventory.Unmatched(rule.Tools)...)
	}
	if !caller.Scopes.Allow(model.Host) { // Others may not learn who has an account.
		return warnings, nil
	}
	users, err := tx.EnabledUsers()
	for _, rule := range rules {
		switch {
		case slices.ContainsFunc(users, func(user model.User) bool { return rule.Covers(&user) }):
		case rule.User != "":
			warnings = append(warnings,
				model.Phrasef("registry.access_no_user", "no active user is named %q", rule.User))
		case rule.Group != "":
			warnings = append(warnings,
				model.Phrasef("registry.access_no_group", "nobody is in the group %q", rule.Group))
		}
	}
	return warnings, err
}

type GetAccess struct{ ServerRef }

type Access struct {
	Access model.AccessRules `json:"access"`
	Warned
}

func (s *Service) accessOf(tx *db.Tx, r *op.Request, server *model.Server, rules model.AccessRules) (Access, error) {
	out := Access{Access: rules}
	warnings, err := s.AccessWarnings(tx, r.Caller, server, rules)
	out.warn(warnings...)
	return out, err
}

func (GetAccess) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_access", Scope: model.Admin, Effect: op.Reads,
		Description: "Get the rules that say which people may use a server, and for what.",
	}
}

func (in GetAccess) Run(ctx context.Context, s *Service, r *op.Request) (out Access, err error) {
	err = readServer(ctx, r, in.Server, func(tx *db.Tx, server *model.Server) error {
		stored, err := tx.AccessSetting(server.ID)
		if err != nil {
			return err
		}
		out, err = s.accessOf(tx, r, server, stored.Rules)
		return err
	})
	return out, err
}

type SetAccess struct {
	ServerRef
	Access model.AccessRules `json:"access" jsonschema:"required,maxItems=1000" doc:"All of the rules; an empty list leaves only keys that belong to nobody."`
	Seen   op.Seen           `json:"-"`
}

func (SetAccess) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_access", Scope: model.Admin, Effect: op.Updates,
		Description: "Replace the rules that say which people may use a server. Grants add up, and a denial in " +
			"any of a person's rules wins. It holds at once.",
	}
}

func (in SetAccess) Run(ctx context.Context, s *Service, r *op.Request) (out Access, err error) {
	if err := MayChangeAccess(r.Caller); err != nil {
		return out, err
	}
	rules, err := CheckAccess(in.Access)
	if err != nil {
		return out, err
	}
	_, err = s.editServer(ctx, r, ServerEdit{Server: in.Server}, func(tx *db.Tx, server *model.Server) (string, error) {
		stored, err := tx.AccessSetting(server.ID)
		if err != nil {
			return "", err
		}
		if err := in.Seen.Check("setting", op.SeenAs(stored.Rules)); err != nil {
			return "", err
		}
		out, err = s.accessOf(tx, r, server, rules)
		if err != nil || op.SeenAs(rules) == op.SeenAs(stored.Rules) {
			return op.Unchanged, err
		}
		if err := tx.RememberPrefixes(server.ID); err != nil {
			return "", err
		}
		return "access rules", tx.SaveAccessSetting(server.ID, model.AccessSetting{Rules: rules, ByHand: true})
	})
	return out, err
}
