package apply

import (
	"cmp"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// operationOf is an imported tool's name without its prefix.
func operationOf(b *model.Binding) string { return cmp.Or(b.OriginalName, b.ToolName) }

// findUnderOtherPrefixes makes each name that the draft lacks stand for the tool of the same operation.
func (m *merger) findUnderOtherPrefixes(from *DocumentTools) {
	prefixes := map[string]bool{}
	byOperation := map[string]int{}
	add := func(at int) {
		operation := operationOf(&m.draft[at])
		_, known := byOperation[operation]
		if !known && !from.described[m.draft[at].ToolName] {
			byOperation[operation] = at
		}
	}
	for i := range m.draft {
		if isAsImported(&m.draft[i], m.origin) {
			prefixes[m.draft[i].Prefix] = true
			add(i)
		}
	}
	for i, b := range m.draft {
		// An edit by hand may have cleared the mark of the document, which leaves the prefix to go by.
		if strings.HasPrefix(b.Imported, m.origin) || b.Spec != nil && b.Imported == "" && prefixes[b.Prefix] {
			add(i)
		}
	}

	names := map[string]string{}
	for _, tool := range from.Tools {
		names[tool.originalName] = tool.Spec.Name
	}
	for _, tool := range from.unchosen {
		names[tool.originalName] = tool.name
	}
	for operation, at := range byOperation {
		name, described := names[operation]
		_, taken := m.at[name]
		if described && !taken {
			m.at[name] = at
		}
	}
}
