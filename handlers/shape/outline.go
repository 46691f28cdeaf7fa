package shape

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// sampled is how many items of a list its outline is taken from.
	sampled = 10
	// maxExcerpt is how much is shown of a long string in an abridged object, and maxHeading of a heading.
	maxExcerpt = 200
	maxHeading = 80
)

// joined is a JSON object or list that takes parts for as long as it has room.
type joined struct {
	parts []string
	room  int
}

func (j *joined) add(part string) bool {
	if !fits(part, j.room-len("{},")) {
		return false
	}
	j.parts = append(j.parts, part)
	j.room -= length(part) + len(",")
	return true
}

// between is empty when there are no parts.
func (j *joined) between(open, end string) string {
	if len(j.parts) == 0 {
		return ""
	}
	return open + strings.Join(j.parts, ",") + end
}

// fieldSizes gives the characters in each member of an object, or their average in the first items of a list.
func fieldSizes(container gjson.Result, room int) string {
	objects := []gjson.Result{container}
	if container.IsArray() {
		objects = nil
		for position, e := range entries(container) {
			if position == sampled {
				break
			}
			objects = append(objects, e.Result)
		}
	}
	var names []string
	sizes := map[string]int{}
	for _, object := range objects {
		for position, e := range entries(object) {
			if e.quotedName == "" || position > room {
				break
			}
			if sizes[e.quotedName] == 0 {
				names = append(names, e.quotedName)
			}
			sizes[e.quotedName] += length(e.Raw)
		}
	}
	// The largest come first, because they are the ones worth leaving out.
	slices.SortStableFunc(names, func(a, b string) int { return sizes[b] - sizes[a] })
	outline := joined{room: room}
	for _, name := range names {
		outline.add(name + ":" + strconv.Itoa((sizes[name]+len(objects)-1)/len(objects)))
	}
	return outline.between("{", "}")
}

// abridge shows a JSON value within room, with words in place of its large parts. It is empty if it cannot.
func abridge(raw string, room int) string {
	if fits(raw, room) {
		return raw
	}
	value := gjson.Parse(raw)
	var short string
	switch {
	case value.IsObject():
		short = abridgeObject(value, room)
	case value.IsArray():
		short = fmt.Sprintf(`"(a list of %d)"`, value.Get("#").Int())
	default:
		size := fmt.Sprintf("… (%d characters)", length(value.String()))
		short = quote(quotable(value.String(), min(room-length(size), maxExcerpt)) + size)
	}
	if !fits(short, room) {
		return ""
	}
	return short
}

func abridgeObject(object gjson.Result, room int) string {
	const more = `"…":"more members"`
	members := joined{room: room - len(more)}
	for _, e := range entries(object) {
		if members.room <= 0 {
			return ""
		}
		// The share shrinks with each level, which bounds the depth.
		value := abridge(e.Raw, members.room/2)
		if value == "" || !members.add(e.quotedName+":"+value) {
			members.parts = append(members.parts, more)
			break
		}
	}
	return members.between("{", "}")
}

var (
	markdownHeading = regexp.MustCompile(`^#{1,3} +\S`)
	htmlHeading     = regexp.MustCompile(`(?s)^<h[1-3][^>]*>(.*?)(</h|$)`)
	htmlTag         = regexp.MustCompile(`<[^>]*>?`)
)

// headings lists as many of Markdown's or HTML's as fit, each with its offset. total is zero if all of them did.
func headings(text string, room int) (listed string, total int) {
	list := joined{room: room}
	fenced := false
	var counted, offset int
	for at := 0; at < len(text); {
		rest := text[at:]
		startsLine := at == 0 || text[at-1] == '\n'
		title := ""
		switch {
		case startsLine && strings.HasPrefix(rest, "```"):
			fenced = !fenced
		case fenced:
		case startsLine && rest[0] == '#' && markdownHeading.MatchString(head(rest, maxHeading)):
			title, _, _ = strings.Cut(head(rest, maxHeading), "\n")
		case strings.HasPrefix(rest, "<h1") || strings.HasPrefix(rest, "<h2") || strings.HasPrefix(rest, "<h3"):
			title = htmlTitle(head(rest, 5*maxHeading))
		}
		if title != "" {
			if total == len(list.parts) {
				offset += length(text[counted:at])
				counted = at
				list.add(fmt.Sprintf("[%d,%s]", offset, quote(strings.TrimSpace(title))))
			}
			total++
		}
		at++
		for at < len(text) && text[at] != '<' && text[at-1] != '\n' {
			at++
		}
	}
	if total == len(list.parts) {
		total = 0
	}
	return list.between("[", "]"), total
}

func htmlTitle(html string) string {
	match := htmlHeading.FindStringSubmatch(html)
	if match == nil {
		return "(heading)"
	}
	words := strings.Fields(htmlTag.ReplaceAllString(match[1], " "))
	if len(words) == 0 {
		return "(heading)"
	}
	return head(strings.Join(words, " "), maxHeading)
}
