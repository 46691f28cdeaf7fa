package web

import (
	"slices"
	"strings"
	"testing"
)

func TestMarkdownPartsAreWholeAndKeepCodeTogether(t *testing.T) {
	code := "```\n" + strings.Repeat("x\n\n", maxMarkdown/6) + "```\n"
	for _, text := range []string{"", "one", strings.Repeat("line\n", maxMarkdown), strings.Repeat("A block.\n\n", 4000) + code + "\nEnd"} {
		parts := MarkdownParts(text)
		if len(parts) == 0 || strings.Join(parts, "") != text {
			t.Errorf("the %d parts of %.20q are not the text", len(parts), text)
		}
		if slices.ContainsFunc(
			parts,
			func(part string) bool { return len(part) > maxMarkdown || strings.Count(part, "```")%2 == 1 },
		) {
			t.Errorf("a part of %.20q is too long, or ends inside code", text)
		}
	}
}

func TestWhatASearchMatchesIsMarked(t *testing.T) {
	var got strings.Builder
	_ = withMatches("the ship 大雾", "<The> Ships 在大雾中").Render(t.Context(), &got)
	want := "&lt;The&gt; <mark>Ships</mark> 在<mark>大雾</mark>中"
	if got.String() != want {
		t.Errorf("got %s, want %s", got.String(), want)
	}
}
