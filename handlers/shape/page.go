package shape

import (
	"slices"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Query selects part of a stored result. The zero Query is its first page.
type Query struct {
	// Path is empty for the result's main list or text.
	Path   string
	Fields *Fields
	// Grep is literal text, in any case.
	Grep string
	// Offset and Limit count items, members, or the characters of a text. A Limit of zero is as many as fit.
	Offset, Limit int
}

// reserved is room for the members that are known only once a page is full.
const reserved = len(`,"total":,"matches":,"offset":,"next_offset":,"positions":[],"members":{}`) + 4*8

// page is one reply, a JSON object that is never longer than the room it began with.
type page struct {
	Query
	json []byte
	room int
	// outlined pages say what there is beside what they show.
	outlined bool
}

func newPage(q Query, room int) *page {
	return &page{Query: q, json: append(make([]byte, 0, min(room, 32<<10)), '{'), room: room - len("{}") - reserved}
}

// put adds a member whose room has been set aside.
func (p *page) put(name, value string) {
	if len(p.json) > 1 {
		p.json = append(p.json, ',')
	}
	p.json = append(append(append(append(p.json, '"'), name...), `":`...), value...)
}

func (p *page) putNumber(name string, n int) { p.put(name, strconv.Itoa(n)) }

// add adds a member if there is room for it.
func (p *page) add(name, value string) {
	room := p.room - len(`,"":`) - len(name)
	if value != "" && fits(value, room) {
		p.put(name, value)
		p.room = room - length(value)
	}
}

// addHint leaves most of a small page to the result itself.
func (p *page) addHint(hint string) {
	if len(hint) < p.room*2/3 {
		p.add("hint", quote(hint))
	}
}

// fill ends the page with the part of a document that its query selects.
func (p *page) fill(d document) ([]byte, error) {
	if !d.isJSON || p.Path == rawPath {
		if p.Fields != nil || (p.Path != rawPath && len(namesOf(p.Path)) > 0) {
			return nil, model.Errorf(model.InvalidInput, "shape.not_json",
				"this is text, which has no paths or fields; use offset or grep")
		}
		p.addText(d.text)
		return append(p.json, '}'), nil
	}
	at, err := p.locate(d)
	switch {
	case err != nil:
		return nil, err
	case at.IsArray() || at.IsObject():
		p.addEntries(at)
	case at.Raw[0] == '"':
		p.addText(at.Str)
	default:
		p.addText(at.Raw)
	}
	return append(p.json, '}'), nil
}

func (p *page) locate(d document) (place, error) {
	if p.Path != "" {
		return d.find(p.Path)
	}
	at := d.main()
	if len(at.names) == 0 {
		return at, nil
	}
	p.add("path", quote(pathOf(at.names)))
	if p.outlined {
		p.add("outer", abridge(d.text, p.room/4))
	}
	// The fields may have been written from the top, as items.title.
	if p.Fields != nil {
		if inner, named := p.Fields.member([]byte(strings.Join(at.names, "."))); named {
			p.Fields = inner
		}
	}
	return at, nil
}

// addEntries shows the items of a list, or the members of an object, for as long as they fit whole.
func (p *page) addEntries(at place) {
	if p.outlined || p.missesFields(at) {
		p.add("field_sizes", fieldSizes(at.Result, p.room/4))
	}
	var shown, positions []string
	var total, matches, next int
	wanted := p.grepAsJSON()
	full := false
	for position, e := range entries(at.Result) {
		total++
		if wanted != "" && !strings.Contains(fold(e.quotedName+e.Raw), wanted) {
			continue
		}
		kept := true
		if e.quotedName != "" && p.Fields != nil {
			_, kept = p.Fields.member([]byte(e.name()))
		}
		if !kept {
			continue
		}
		matches++
		if position < p.Offset || next > 0 {
			continue
		}
		if full {
			next = position
			continue
		}
		value := p.cut(e)
		text := value
		cost := len(",")
		if e.quotedName != "" {
			text = e.quotedName + ":" + value
		} else if wanted != "" {
			cost += len(e.name()) + len(",")
		}
		switch {
		case fits(text, p.room-cost):
			shown = append(shown, text)
			positions = append(positions, e.name())
			p.room -= length(text) + cost
			full = len(shown) == p.Limit
		case len(shown) > 0:
			next = position
		default:
			p.addTooLarge(at, position, e.name(), value)
			full = true
		}
	}
	p.putCounts(total, matches, next)
	if at.IsObject() {
		p.put("members", "{"+strings.Join(shown, ",")+"}")
		return
	}
	if wanted != "" {
		p.put("positions", "["+strings.Join(positions, ",")+"]")
	}
	p.put("items", "["+strings.Join(shown, ",")+"]")
}

// missesFields reports whether the query's fields keep nothing of the first item, so the reader needs their names.
func (p *page) missesFields(at place) bool {
	if p.Fields == nil {
		return false
	}
	sample := at.Result
	if at.IsArray() {
		sample, _ = child(at.Result, "0")
	}
	return sample.IsObject() && string(p.Fields.Cut([]byte(sample.Raw))) == "{}"
}

// cut is an entry's value with only the query's fields.
func (p *page) cut(e entry) string {
	fields := p.Fields
	if fields != nil && e.quotedName != "" {
		fields, _ = fields.member([]byte(e.name()))
	}
	if fields == nil {
		return e.Raw
	}
	return string(fields.Cut([]byte(e.Raw)))
}

// addTooLarge says where to read an entry that no page can hold, and shows what it can of it.
func (p *page) addTooLarge(at place, position int, name, value string) {
	names := append(slices.Clip(at.names), name)
	path := quote(pathOf(names))
	_, first := child(at.Result, name)
	if first != position || len(names) > maxDepth || !fits(path, min(p.room/2, maxPath)) {
		path = quote(rawPath)
	}
	p.put("too_large", path)
	p.room -= len(`,"too_large":`) + length(path)
	p.add("about", quote("One entry is too large for a page. Read it with too_large as the path."))
	p.add("match", p.excerpt(value))
	p.add("preview", abridge(value, p.room-len(`,"preview":`)))
}

// excerpt is the JSON around the first match in a value, which a preview of its start would seldom show.
func (p *page) excerpt(value string) string {
	if p.Grep == "" {
		return ""
	}
	wanted := p.grepAsJSON()
	found := strings.Index(fold(value), wanted)
	if found < 0 {
		return ""
	}
	around := min(aroundMatch, p.room/6)
	end := found + len(wanted)
	return quote(tail(value[:found], around) + value[found:end] + head(value[end:], around))
}

// grepAsJSON is the text to look for, folded and as JSON spells it.
func (p *page) grepAsJSON() string {
	quoted := quote(fold(p.Grep))
	return quoted[1 : len(quoted)-1]
}

// putCounts takes a next of zero for the last page.
func (p *page) putCounts(total, matches, next int) {
	p.putNumber("total", total)
	if p.Grep != "" {
		p.putNumber("matches", matches)
	}
	p.putNumber("offset", p.Offset)
	if next > 0 {
		p.putNumber("next_offset", next)
	}
}
