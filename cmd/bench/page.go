package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	hardwareSection = "hardware"
	sectionEnd      = "<!-- /bench -->"
	// The chart is of one suite, and lies beside the page.
	chartSuite, chartFile = "calls", "images/performance.svg"
)

// replaceSection puts text between the markers of a section.
func replaceSection(page, name, text string) (string, error) {
	start := "<!-- bench " + name + " -->"
	before, rest, _ := strings.Cut(page, start)
	old, after, closed := strings.Cut(rest, sectionEnd)
	if !closed || strings.Contains(old, "<!-- bench ") {
		return "", fmt.Errorf("the page has no section from %s to %s", start, sectionEnd)
	}
	return before + start + "\n\n" + strings.TrimSpace(text) + "\n\n" + sectionEnd + after, nil
}

var sectionStart = regexp.MustCompile(`<!-- bench (\S+) -->`)

// sectionsOf names the suites that a page shows. It finds a broken marker before time is spent on measuring.
func sectionsOf(path string) (names []string, err error) {
	page, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for _, match := range sectionStart.FindAllStringSubmatch(string(page), -1) {
		name := match[1]
		if _, err := replaceSection(string(page), name, ""); err != nil {
			return nil, err
		}
		if suites[name] == nil && name != hardwareSection {
			return nil, fmt.Errorf("the page has a section for %q, which is no suite", name)
		}
		names = append(names, name)
	}
	return names, nil
}

// withoutGoals drops the tables' Goal columns, which are for whoever works on speed.
func withoutGoals(tables string) string {
	var kept strings.Builder
	goalAt := -1
	for line := range strings.Lines(tables) {
		cells := strings.Split(line, "|")
		if len(cells) == 1 {
			goalAt = -1
		} else if goalAt < 0 {
			goalAt = slices.Index(cells, " Goal ")
		}
		if goalAt >= 0 {
			cells = slices.Delete(cells, goalAt, goalAt+1)
		}
		kept.WriteString(strings.Join(cells, "|"))
	}
	return kept.String()
}

// write replaces a suite's section of a page, and leaves those of other suites as they are.
func (r *results) write(path, suite string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := withoutGoals(r.table.String())
	if suite == chartSuite {
		file := filepath.Join(filepath.Dir(path), chartFile)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(chart(r.charted)), 0o644); err != nil {
			return err
		}
		text = "![Server CPU for one tool call, as in the table below](" + chartFile + ")\n\n" + text
	}
	page, err := replaceSection(string(old), suite, text)
	if err == nil {
		page, err = replaceSection(page, hardwareSection, hardware())
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(page), 0o644)
}
