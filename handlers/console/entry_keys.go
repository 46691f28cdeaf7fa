package console

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/web"
)

var separatorsToLines = strings.NewReplacer(",", "\n", "，", "\n", "、", "\n", ";", "\n", "；", "\n")

// splitTypedKeys gives a line to each of an entry's keys that were typed with commas or semicolons between them.
// Regular expressions keep theirs, and so do the keys that the entry already had.
func splitTypedKeys(v *visit, f *web.Form) {
	if slices.Contains(v.r.PostForm["use_regex"], "true") {
		return
	}
	for _, name := range []string{"keywords", "secondary_keys"} {
		if !v.r.PostForm.Has(name) {
			continue
		}
		lines := strings.Split(browserText.Replace(v.r.PostForm.Get(name)), "\n")
		for i, line := range lines {
			if !slices.Contains(f.Values[name], line) && !strings.HasPrefix(strings.TrimSpace(line), "/") {
				lines[i] = separatorsToLines.Replace(line)
			}
		}
		v.r.PostForm.Set(name, strings.Join(lines, "\n"))
	}
}
