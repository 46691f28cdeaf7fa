package shape

import (
	"strings"
	"testing"
)

func TestHeadingsThatDoNotFitAreCounted(t *testing.T) {
	s := newSession(t, 1000)
	many := s.first(strings.Repeat("## A heading\nSome words.\n", 300))
	want(t, many, "total_headings,headings.1", `300,[25,"## A heading"]`)
	few := s.first("# Only\n" + strings.Repeat("Some words.\n", 300))
	if few.Get("total_headings").Exists() {
		t.Errorf("all headings fit, and yet: %s", few)
	}
}
