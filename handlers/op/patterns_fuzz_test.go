package op

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func FuzzToolPatterns(f *testing.F) {
	f.Add("git*/*delete*", "github", "repos/delete", "gh_")
	f.Add(`[^a-c]\*?`, "builtin", "d*猫", "")
	f.Add("search", "a", "search", "x_")
	f.Fuzz(func(t *testing.T, pattern, source, name, prefix string) {
		if (model.Globs{pattern}).Check("tools") != nil {
			return
		}
		tool := &Info{Name: name, Origin: Origin{Source: source, Name: name}}
		renamed := &Info{Name: prefix + name, Origin: tool.Origin}
		allowing := Grant{Tools: model.Globs{pattern}}
		denying := Grant{Tools: model.Globs{"!" + pattern}}
		if allowing.admits(tool) && (!denying.denies(tool) || !denying.denies(renamed)) {
			t.Errorf("%q allows %s, and its denial misses that or %s", pattern, name, renamed.Name)
		}
		if !strings.ContainsAny(pattern, `*?[\/`) && allowing.admits(renamed) != (pattern == renamed.Name) {
			t.Errorf("the plain name %q is wrong about %q", pattern, renamed.Name)
		}
		if !renamed.Is("*") || !renamed.Is("*/*") {
			t.Errorf("a star misses %s", renamed.Origin)
		}
	})
}
