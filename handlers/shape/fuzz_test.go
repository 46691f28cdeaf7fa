package shape

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
)

const fuzzedIssues = `{"data":{"issues":[{"n":9007199254740993,"user":{"login":"猫"},"a.b":[[]]},7]},"":"\ud83d"}`

func FuzzFields(f *testing.F) {
	f.Add(fuzzedIssues, "data.issues.user.login,data.issues.a.b")
	f.Add(`[{"a":1,"a":{"b":2}}, null]`, "a.b,a")
	f.Add(`{"a":1} x`, "a.,.")
	f.Fuzz(func(t *testing.T, body, paths string) {
		fields, err := ParseFields(strings.Split(paths, ","))
		if err != nil {
			return
		}
		cut := fields.Cut([]byte(body))
		if len(cut) > len(body) || isJSON([]byte(body)) != isJSON(cut) || !bytes.Equal(fields.Cut(cut), cut) {
			t.Errorf("%q was cut to %q, and then to %q", body, cut, fields.Cut(cut))
		}
		again, err := ParseFields(fields.Paths())
		if err != nil || !slices.Equal(again.Paths(), fields.Paths()) {
			t.Errorf("%q does not read back: %v", fields.Paths(), err)
		}
	})
}

func FuzzPath(f *testing.F) {
	f.Add("data", "a.b")
	f.Add(`["0"]`, "")
	f.Add("$", `\~/`)
	f.Fuzz(func(t *testing.T, outer, inner string) {
		names := []string{outer, inner}
		path := pathOf(names)
		if utf8.ValidString(outer) && utf8.ValidString(inner) && !slices.Equal(namesOf(path), names) {
			t.Errorf("%q is written %q, which reads as %q", names, path, namesOf(path))
		}
	})
}

func FuzzPages(f *testing.F) {
	f.Add(fuzzedIssues, "data.issues", "猫", uint16(0), uint8(1))
	f.Add(`"İ\u0000\n# A"`, "1", "i", uint16(3), uint8(0))
	f.Add("# Title\n<h2>İstanbul</h2>\xff\n", "", "ſ", uint16(900), uint8(9))
	f.Fuzz(func(t *testing.T, item, path, grep string, offset uint16, limit uint8) {
		if item == "" {
			return
		}
		s := newSession(t, model.MinResultBudget)
		// Repeated, anything is over the budget, and an item that is JSON makes a list.
		s.first("[" + strings.Repeat(item+",", 4*model.MinResultBudget/len(item)) + item + "]")
		page, err := s.Budget.Read(t.Context(), s.Owner, s.id, Query{
			Path: strings.ToValidUTF8(path, "?"), Grep: strings.ToValidUTF8(grep, "?"),
			Offset: int(offset), Limit: int(limit),
		})
		if err != nil {
			return
		}
		next := s.checked(page).Get("next_offset")
		if next.Exists() && next.Int() <= int64(offset) {
			t.Errorf("no progress from %d: %s", offset, page)
		}
	})
}
