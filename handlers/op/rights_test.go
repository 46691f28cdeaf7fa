package op_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

func only(patterns ...string) op.Rights { return op.RightsOf(op.Grant{Tools: patterns}) }

func TestRightsAddUpAndADenialWins(t *testing.T) {
	reads := model.Annotations{ReadOnly: new(true)}
	tools := []*op.Info{
		{Name: "get", Origin: op.Origin{Source: "shop", Name: "get"}, Scope: model.ToolsCall, Annotations: reads},
		{Name: "x_wipe", Origin: op.Origin{Source: "git", Name: "wipe"}, Scope: model.ToolsCall,
			Aliases: []string{"old_wipe"}},
		{Name: "a/Delete", Origin: op.Origin{Source: "git", Name: "a/Delete"}, Scope: model.ToolsCall},
		{Name: "note", Origin: op.Origin{Source: op.BuiltinSource, Name: "note"}, Scope: model.WebWrite},
	}
	readOnly := op.Grant{ReadOnly: true}
	for _, test := range []struct {
		rights op.Rights
		want   string
	}{
		{op.Rights{}, "get x_wipe a/Delete note"},
		{op.RightsOf(), ""},
		{only("*", "!*Delete*"), "get x_wipe note"},
		{only("!wipe", "x_wipe"), ""},
		{only("!old_*"), "get a/Delete note"},
		{only("!git/*"), "get note"},
		{only("!git*"), "get x_wipe a/Delete note"},
		{only("wipe", "old_wipe"), ""},
		{only("git/wipe"), "x_wipe"},
		{op.RightsOf(readOnly), "get"},
		{op.RightsOf(readOnly, op.Grant{Scopes: model.Scopes{model.WebWrite}}), "get note"},
		{op.RightsOf(op.Grant{}, op.Grant{ReadOnly: true, Tools: model.Globs{"!wipe"}}), "get a/Delete note"},
		{only("get", "note").Within(op.RightsOf(readOnly)), "get"},
	} {
		var got []string
		for _, tool := range tools {
			if test.rights.Admit(tool) {
				got = append(got, tool.Name)
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s admits %q, want %q", test.rights.Fingerprint(), got, test.want)
		}
	}
}
