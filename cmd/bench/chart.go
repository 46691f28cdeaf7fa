package main

import (
	"fmt"
	"html"
	"strings"
)

// barGroup is one scenario in the chart. Its first bar is Catflap's.
type barGroup struct {
	title string
	bars  []bar
}

type bar struct {
	label  string
	micros float64
}

// chart draws an SVG in which each group has a scale of its own.
func chart(groups []barGroup) string {
	const width, margin, barsAt, longestBar, line = 720, 16, 170, 450, 24
	var body strings.Builder
	y := margin + line/2
	fmt.Fprintf(&body,
		`<text x="%d" y="%d" font-size="16" font-weight="600">Server CPU for one tools/call (shorter is better)</text>`+
			"\n", margin, y)
	for _, group := range groups {
		y += line * 3 / 2
		fmt.Fprintf(&body, `<text x="%d" y="%d" font-weight="600">%s</text>`+"\n", margin, y,
			html.EscapeString(group.title))
		most := 1.0
		for _, b := range group.bars {
			most = max(most, b.micros)
		}
		for i, b := range group.bars {
			colour := "#afb8c1"
			length := longestBar * b.micros / most
			if i == 0 {
				colour = "#0f766e"
			}
			y += line
			fmt.Fprintf(&body,
				`<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.1f" height="16" `+
					`rx="2" fill="%s"/>`+
					`<text x="%.1f" y="%[2]d">%.0[9]f µs</text>`+"\n", barsAt-8, y, html.EscapeString(b.label), barsAt,
				y-13, length, colour, barsAt+length+6, b.micros)
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="#fff"/>`+"\n%s</svg>\n",
		width, y+margin, body.String())
}
