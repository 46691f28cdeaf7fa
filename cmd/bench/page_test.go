package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteReplacesOneSection(t *testing.T) {
	const kept = "Text.\n<!-- bench lists -->\nold lists\n<!-- /bench -->\n"
	path := filepath.Join(t.TempDir(), "page.md")
	page := "<!-- bench hardware -->\n<!-- /bench -->\n<!-- bench calls -->\nold calls\n<!-- /bench -->\n" + kept
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	r := results{charted: []barGroup{{"a < b", []bar{{"Catflap", 1}, {"peer", 2}}}}}
	r.table.WriteString("new calls\n")
	if err := r.write(path, "calls"); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	page = string(written)
	if !strings.HasSuffix(page, kept) || strings.Contains(page, "old calls") ||
		!strings.Contains(page, "new calls") || !strings.Contains(page, hardware()) {
		t.Errorf("the page is now:\n%s", page)
	}
	drawn, _ := os.ReadFile(filepath.Join(filepath.Dir(path), chartFile))
	if err := xml.Unmarshal(drawn, new(struct{})); err != nil {
		t.Errorf("the chart is not XML: %v", err)
	}
}

func TestEachSectionOfTheDocsIsASuite(t *testing.T) {
	names, err := sectionsOf("../../docs/performance.md")
	if err != nil || len(names) < 2 {
		t.Errorf("the sections are %q: %v", names, err)
	}
}

func TestThePageHasNoGoals(t *testing.T) {
	const plain = "\n| A | B | C |\n|---|---|---|\n| 1 | 2 | 3 |\n"
	got := withoutGoals("| A | Goal | B |\n|---|---|--:|\n| 1 | met | 2 |\n|  |  | 3 |\n" + plain)
	if want := "| A | B |\n|---|--:|\n| 1 | 2 |\n|  | 3 |\n" + plain; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
