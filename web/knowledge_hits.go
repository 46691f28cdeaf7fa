package web

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/handlers/agent"
)

// belowHeadings is a hit's preview without the opening headings that the line above it shows, unless that is all.
func belowHeadings(hit agent.DocumentHit) string {
	shown := append(strings.Split(hit.Heading, " > "), hit.Title)
	rest := hit.Preview
	for strings.HasPrefix(rest, "#") {
		line, below, _ := strings.Cut(rest, "\n")
		below = strings.TrimLeft(below, "\n")
		if below == "" || !slices.Contains(shown, strings.Trim(line, "# ")) {
			break
		}
		rest = below
	}
	return rest
}
