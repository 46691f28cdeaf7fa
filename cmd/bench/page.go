package main

import (
	"fmt"
	"os"
	"path/filepath"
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

// checkSections finds a missing marker before time is spent on measuring.
func checkSections(path string, suites []string) error {
	page, err := os.ReadFile(path)
	for _, name := range append([]string{hardwareSection}, suites...) {
		if err == nil {
			_, err = replaceSection(string(page), name, "")
		}
	}
	return err
}

// write replaces a suite's section of a page, and leaves those of other suites as they are.
func (r *results) write(path, suite string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := r.table.String()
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
