package web

import (
	"slices"
	"strings"
	"testing"
)

func TestADiffPairsChangedLinesAndSkipsDistantOnes(t *testing.T) {
	same := strings.Repeat("same\n", 20)
	hunks := diffHunks("a\nb\n"+same+"y\n", "A\n"+same+"Y\nZ\n")
	if len(hunks) != 2 {
		t.Fatalf("got %v", hunks)
	}
	want := []diffRow{{"a\n", "A\n", true}, {"b\n", "", true}, {"y\n", "Y\n", true}, {"", "Z\n", true}}
	got := slices.Concat(hunks[0][:2], hunks[1][diffContext:])
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHighlightingKeepsMarkupAsText(t *testing.T) {
	for _, text := range []string{`{"<b>": ["\"<b>", -1e5, null]}`, `<b>"not JSON"`} {
		var html strings.Builder
		if err := highlighted(text).Render(t.Context(), &html); err != nil || strings.Contains(html.String(), "<b>") ||
			!strings.Contains(html.String(), "&lt;b&gt;") {
			t.Errorf("%s became %s (%v)", text, &html, err)
		}
	}
}
