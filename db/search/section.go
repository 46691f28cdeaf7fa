package search

import (
	"regexp"
	"slices"
	"strings"
)

// section is the part of a Markdown text from one heading to the next.
type section struct {
	start int
	// path is its own heading, after those that it is under. It is empty before the first heading.
	path []string
}

const (
	// maxHeadingBytes tells a heading from a paragraph that begins with "#" or stands over a rule.
	maxHeadingBytes = 300
	// A text may have freeSections, and one more for every sectionBytes. This bounds the passages of one
	// that is all headings.
	freeSections = 256
	sectionBytes = 64
)

var (
	hashHeading = regexp.MustCompile(`^(#{1,6})[ \t]+(.+?)(?:[ \t]+#+)?$`)
	// markup leaves the words of a link, and takes out anchors and emphasis.
	markup = regexp.MustCompile("\\[([^\\]]*)\\]\\([^)]*\\)|</?(?:a|h\\d|span|code|img)\\b[^>]*>|\\{#[^}]*\\}|`|\\*\\*")
	// ornament is a line of HTML that says nothing by itself: an anchor, or a banner.
	ornament = regexp.MustCompile(`^(?:<a [^>]*></a>|<h1[ >][^<]*</h1>)$`)
	// contentsLine is an entry of a table of contents: a list item that only links to a place in the same text.
	contentsLine = regexp.MustCompile(`(?m)^[ \t]*(?:[-*+]|\d+\.)[ \t]+\[[^\n]*\]\(#[^)\n]*\)[ \t\r]*$`)
)

// outline finds headings a line at a time. A Markdown parser would hold a tree of the whole text, for every hit.
type outline struct {
	sections []section
	levels   []int
	// filled is set once the last section has more than its heading.
	filled bool
}

// sectionsOf returns at least one section. A heading with nothing under it stays with the next.
func sectionsOf(body string) []section {
	o := outline{sections: []section{{}}}
	var fence, above string
	var end int
	frontMatter := strings.HasPrefix(body, "---")
	for whole := range strings.Lines(body) {
		start := end
		end += len(whole)
		line := strings.TrimSpace(whole)
		previous := above
		above = ""
		switch {
		case frontMatter:
			frontMatter = start == 0 || line != "---" && line != ""
		case fence != "":
			if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
				fence = ""
			}
		case opensFence(line):
			fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		case whole[0] == '#' && len(line) <= maxHeadingBytes && hashHeading.MatchString(line):
			parts := hashHeading.FindStringSubmatch(line)
			o.open(start, len(parts[1]), parts[2])
			continue
		case previous != "" && underlineLevel(line) > 0:
			o.open(start-len(previous), underlineLevel(line), previous)
			continue
		case line != "" && len(line) <= maxHeadingBytes && !strings.ContainsAny(whole[:1], " \t-*+>|"):
			above = whole
		}
		o.filled = o.filled || line != "" && !ornament.MatchString(line)
	}
	return o.sections
}

func opensFence(line string) bool {
	return strings.HasPrefix(line, "~~~") ||
		strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}

func underlineLevel(line string) int {
	switch {
	case len(line) < 3:
		return 0
	case strings.Trim(line, "=") == "":
		return 1
	case strings.Trim(line, "-") == "":
		return 2
	}
	return 0
}

func (o *outline) open(start, level int, heading string) {
	if len(o.sections) > freeSections+start/sectionBytes {
		return
	}
	last := &o.sections[len(o.sections)-1]
	depth, _ := slices.BinarySearch(o.levels, level)
	o.levels = append(o.levels[:depth], level)
	path := append(slices.Clone(last.path[:depth]), strings.TrimSpace(markup.ReplaceAllString(heading, "$1")))
	if o.filled && start > last.start {
		o.sections = append(o.sections, section{start, path})
	} else {
		last.path = path
	}
	o.filled = false
}

// Section is the bytes of a text that are under a path of headings, which is written "A > B".
type Section struct {
	Start, End int
	Heading    string
}

// Sections returns a function that gives the section of a Markdown text that holds a byte.
func Sections(body string) func(at int) Section {
	sections := append(sectionsOf(body), section{start: len(body)})
	return func(at int) Section {
		after, _ := slices.BinarySearchFunc(sections[:len(sections)-1], at+1,
			func(s section, at int) int { return s.start - at })
		held := sections[after-1]
		return Section{held.start, sections[after].start, strings.Clone(strings.Join(held.path, " > "))}
	}
}

// AnalyzeDocument is Analyze for Markdown. No passage crosses a heading, and each is also found by the headings that
// it is under.
func AnalyzeDocument(title, body string) Text {
	sections := sectionsOf(body)
	if len(sections) > 1 {
		// A table of contents names every subject, and explains none.
		body = contentsLine.ReplaceAllStringFunc(body, func(line string) string { return strings.Repeat(" ", len(line)) })
	}
	a := newAnalyzer(len(title) + len(body))
	name := labelOf(title, titleWeight)
	for i, s := range sections {
		end := len(body)
		if i+1 < len(sections) {
			end = sections[i+1].start
		}
		labels := []label{name}
		for depth, heading := range s.path {
			switch {
			case heading == title:
			case depth == len(s.path)-1:
				labels = append(labels, labelOf(heading, titleWeight))
			default:
				labels = append(labels, labelOf(heading, 1))
			}
		}
		a.add(labels, body[:end], s.start)
	}
	return a.text()
}
