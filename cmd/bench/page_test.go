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
	if checkSections(path, []string{"calls", "writes"}) == nil {
		t.Error("a suite without a section was accepted")
	}
}

func TestDocsHaveEverySection(t *testing.T) {
	for name := range suites {
		if err := checkSections("../../docs/performance.md", []string{name}); err != nil {
			t.Error(err)
		}
	}
}
