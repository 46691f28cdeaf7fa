package shape

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// aroundMatch is how many characters of its line are shown on each side of a match.
const aroundMatch = 100

// addText shows a stretch of a text, or its lines that match.
func (p *page) addText(text string) {
	if p.Grep != "" {
		p.addMatches(text)
		return
	}
	if p.outlined {
		listed, count := headings(text, p.room/5)
		if count > 0 {
			p.add("total_headings", strconv.Itoa(count))
		}
		p.add("headings", listed)
	}
	total := length(text)
	rest := text[len(head(text, p.Offset)):]
	if p.Limit > 0 {
		rest = head(rest, p.Limit)
	}
	shown := quotable(rest, p.room)
	lineEnd := strings.LastIndexByte(shown, '\n') + 1
	if len(shown) < len(rest) && lineEnd > len(shown)*3/4 {
		shown = shown[:lineEnd]
	}
	next := p.Offset + length(shown)
	if next >= total {
		next = 0
	}
	p.putCounts(total, 0, next)
	p.put("text", quote(shown))
}

func (p *page) addMatches(text string) {
	folded := fold(text)
	wanted := fold(p.Grep)
	var shown []string
	var matches, next int
	// end is the byte after the last excerpt, and offset the same in characters.
	var end, offset int
	for {
		found := strings.Index(folded[end:], wanted)
		if found < 0 {
			break
		}
		before := tail(text[end:end+found], aroundMatch)
		before = before[strings.LastIndexByte(before, '\n')+1:]
		after, _, _ := strings.Cut(head(text[end+found+len(wanted):], aroundMatch), "\n")
		start := end + found - len(before)
		offset += length(text[end:start])
		end = end + found + len(wanted) + len(after)
		excerpt := text[start:end]
		matches++
		if offset >= p.Offset && next == 0 {
			match := fmt.Sprintf(`{"offset":%d,"text":`, offset)
			room := p.room - len(match) - len("},")
			fitting := quotable(excerpt, room)
			if len(shown) > 0 && (fitting != excerpt || len(shown) == p.Limit) {
				next = offset
			} else {
				match += quote(fitting) + "}"
				shown = append(shown, match)
				p.room -= length(match) + len(",")
			}
		}
		offset += length(excerpt)
	}
	p.putCounts(length(text), matches, next)
	p.put("lines", "["+strings.Join(shown, ",")+"]")
}

// fold lowers the case of a text and leaves every character where it was.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		lower := unicode.ToLower(r)
		if utf8.RuneLen(lower) != utf8.RuneLen(r) {
			return r
		}
		return lower
	}, text)
}

// head is the first n characters of a text, and tail the last.
func head(text string, n int) string {
	for at := range text {
		if n <= 0 {
			return text[:at]
		}
		n--
	}
	return text
}

func tail(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

// quotable is the longest start of a text that fits in room as a JSON string.
func quotable(text string, room int) string {
	room -= len(`""`)
	for at, r := range text {
		switch {
		case r >= ' ' && r != '"' && r != '\\':
			room--
		case strings.ContainsRune("\"\\\n\r\t\b\f", r):
			room -= len(`\n`)
		default:
			room -= len(`\u0000`)
		}
		if room < 0 {
			return text[:at]
		}
	}
	return text
}
