package shape

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

type memoryStore map[model.ResultKey]model.StoredResult

func (m memoryStore) Keep(_ context.Context, result model.StoredResult) error {
	if m == nil {
		return errors.New("the disk is full")
	}
	result.Body = bytes.Clone(result.Body)
	m[result.ResultKey] = result
	return nil
}

func (m memoryStore) Find(_ context.Context, key model.ResultKey) (model.StoredResult, error) {
	if m[key].Body == nil {
		return m[key], errors.New("gone")
	}
	return m[key], nil
}

// session is a model that reads one result. It checks every reply that it is given.
type session struct {
	*testing.T
	Shaper
	id string
}

func newSession(t *testing.T, characters int) *session {
	return &session{T: t, Shaper: Shaper{Budget: &Budget{Characters: characters, Store: memoryStore{}, Reader: "r"}}}
}

func (s *session) checked(reply []byte) gjson.Result {
	s.Helper()
	if length(string(reply)) > s.Budget.Characters || !isJSON(reply) {
		s.Fatalf("%d characters, for a budget of %d: %s", length(string(reply)), s.Budget.Characters, reply)
	}
	return gjson.ParseBytes(reply)
}

func (s *session) first(body string) gjson.Result {
	s.Helper()
	reply, _ := s.Text(s.Context(), []byte(body), nil)
	first := s.checked(reply)
	s.id = first.Get("result_id").Str
	return first
}

func (s *session) read(q Query) gjson.Result {
	s.Helper()
	reply, err := s.Budget.Read(s.Context(), s.Owner, s.id, q)
	if err != nil {
		s.Fatalf("%+v: %v", q, err)
	}
	return s.checked(reply)
}

func (s *session) pages(q Query) (pages []gjson.Result) {
	for {
		pages = append(pages, s.read(q))
		next := int(pages[len(pages)-1].Get("next_offset").Int())
		if next == 0 {
			return pages
		}
		if next <= q.Offset {
			s.Fatalf("no progress from %+v", q)
		}
		q.Offset = next
	}
}

func (s *session) text(path string) (text string) {
	for _, page := range s.pages(Query{Path: path}) {
		text += page.Get("text").Str
	}
	return text
}

// value puts together the JSON at a path. It reports false if a page sent it to the raw text.
func (s *session) value(path string) (string, bool) {
	pages := s.pages(Query{Path: path})
	if pages[0].Get("text").Exists() {
		return quote(s.text(path)), true
	}
	isList := pages[0].Get("items").Exists()
	var parts []string
	for _, page := range pages {
		shown := page.Get("items").Raw + page.Get("members").Raw
		large := page.Get("too_large").Str
		if large == "" {
			parts = append(parts, shown[1:len(shown)-1])
			continue
		}
		if large == rawPath {
			return "", false
		}
		inner, ok := s.value(large)
		if !ok {
			return "", false
		}
		if !isList {
			names := namesOf(large)
			inner = quote(names[len(names)-1]) + ":" + inner
		}
		parts = append(parts, inner)
	}
	if isList {
		return "[" + strings.Join(parts, ",") + "]", true
	}
	return "{" + strings.Join(parts, ",") + "}", true
}

var pieces = []string{"a", "word ", "猫", "🐈", "\n", `"`, `\`, "\x01", ".", "/", "~", "#", "[0]", "$", "\n# T", "<h2>İ"}

func randomText(r *rand.Rand, most int) string {
	var text strings.Builder
	for range r.IntN(most) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func randomJSON(r *rand.Rand, depth int) string {
	kind := r.IntN(6)
	if depth == 0 || (depth < 3 && kind < 3) {
		scalars := []string{"null", "1.10", "12345678901234567890", quote(randomText(r, 1<<r.IntN(11)))}
		return scalars[min(r.IntN(6), 3)]
	}
	parts := make([]string, r.IntN(10))
	for i := range parts {
		parts[i] = randomJSON(r, depth-1)
		if kind%2 == 0 {
			parts[i] = quote(randomText(r, 4+400*(r.IntN(100)/99))) + ":" + parts[i]
		}
	}
	if kind%2 == 0 {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func TestEveryPageIsWithinTheBudgetAndPagesMakeTheWhole(t *testing.T) {
	byPath := 0
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		s := newSession(t, model.MinResultBudget+r.IntN(1<<r.IntN(12)))
		whole := randomJSON(r, 3)
		if fits(whole, s.Budget.Characters) {
			continue
		}
		s.first(whole)
		got, ok := s.value(rootPath)
		if ok {
			byPath++
		}
		if (ok && got != whole) || s.text(rawPath) != whole {
			t.Fatalf("seed %d: the pages make\n%s\nof\n%s", seed, got, whole)
		}
		s.pages(Query{Grep: pieces[r.IntN(len(pieces))], Limit: r.IntN(3)})
		s.pages(Query{Grep: "word", Path: rawPath})
		s.pages(Query{Path: rootPath, Fields: fieldsOf(t, "a 猫.a")})

		text := "x" + randomText(r, 4000) + strings.Repeat("长", s.Budget.Characters)
		first := s.first(text)
		if s.text("") != text || !strings.HasPrefix(text, first.Get("text").Str) {
			t.Fatalf("seed %d: the pages do not make the text", seed)
		}

		body, note := s.Text(t.Context(), []byte(whole), []byte(randomText(r, 1<<r.IntN(11))))
		if !within(s.Budget.Characters, body, note) {
			t.Fatalf("seed %d: with its note, it is over the budget: %s %s", seed, body, note)
		}
	}
	if byPath < 50 {
		t.Errorf("only %d results were read by their paths", byPath)
	}
}

func issues(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf(`{"n":%d,"title":"\u732b %[1]d","body":"%s","user":{"login":"Ann%d"}}`,
			i, strings.Repeat("x", 200), i%10)
	}
	return "[" + strings.Join(list, ",") + "]"
}

func want(t *testing.T, got gjson.Result, paths, values string) {
	t.Helper()
	found := got.Get("[" + paths + "]").Raw
	if found != "["+values+"]" {
		t.Errorf("%s is %s, want %s, in %s", paths, found, values, got.Raw)
	}
}

func TestAListIsReadByPathFieldsAndText(t *testing.T) {
	s := newSession(t, 1200)
	first := s.first(`{"ok":true,"data":{"issues":` + issues(65) + `},"cursor":"abc"}`)
	want(t, first, "path,total,next_offset,items.#.n,field_sizes.body,outer",
		`"data.issues",65,3,[0,1,2],202,{"ok":true,"data":{"issues":"(a list of 65)"},"cursor":"abc"}`)
	want(t, s.read(Query{Offset: 63, Fields: fieldsOf(t, "n")}), "items,next_offset", `[{"n":63},{"n":64}]`)
	want(t, s.read(Query{Limit: 1, Fields: fieldsOf(t, "data.issues.n")}), "items,next_offset", `[{"n":0}],1`)
	want(t, s.read(Query{Grep: "ann7", Limit: 2, Offset: 8, Fields: fieldsOf(t, "title")}),
		"matches,positions,items,next_offset", `6,[17,27],[{"title":"猫 17"},{"title":"猫 27"}],37`)
	want(t, s.read(Query{Grep: "猫 64"}), "items.#.n", `[64]`)
	for _, path := range []string{"data.issues.3.user", "$.data.issues[3].user", "/data/issues/3/user"} {
		want(t, s.read(Query{Path: path}), "members", `{"login":"Ann3"}`)
	}
	for _, path := range []string{"nope", "data.issues.title", "data.issues.65", "ok.x"} {
		_, err := s.Budget.Read(t.Context(), s.Owner, s.id, Query{Path: path})
		if model.CodeOf(err) != model.InvalidInput {
			t.Errorf("%s gives %v", path, err)
		}
	}
}

func TestAHugeItemIsPreviewed(t *testing.T) {
	s := newSession(t, 1500)
	first := s.first(`[{"id":7,"body":"` + strings.Repeat("文", 9000) + `","state":"open"},{"id":8}]`)
	want(t, first, "too_large,preview.id,preview.state,next_offset", `"0",7,"open",1`)
	want(t, s.read(Query{Path: "0.body", Offset: 8998}), "total,text", `9000,"文文"`)
}

func TestTextHasHeadingsAndIsSearched(t *testing.T) {
	s := newSession(t, 1000)
	filler := strings.Repeat("一行字。\n", 200)
	first := s.first("# 标题\n```\n# a comment\n```\n" + filler + `<h2 id="x">The <b>End</b></h2>` + "\n" + filler)
	want(t, first, "headings", `[[0,"# 标题"],[1025,"The End"]]`)
	if !strings.HasSuffix(first.Get("text").Str, "。\n") {
		t.Errorf("the page does not end with a line: %s", first)
	}
	want(t, s.read(Query{Grep: "<B>end"}), "matches,lines.#.offset", `1,[1025]`)
	want(t, s.read(Query{Offset: 1025, Limit: 3}), "text,next_offset", `"<h2",1028`)
}

func TestTheBudgetIsInCharacters(t *testing.T) {
	s := newSession(t, 500)
	text := strings.Repeat("猫", 500)
	if got, _ := s.Text(t.Context(), []byte(text), nil); string(got) != text {
		t.Errorf("a text that fits became %s", got)
	}
	want(t, s.first(text+"\xff"), "total", "501")
}

func TestAResultThatCannotBeStoredStillShowsItsStart(t *testing.T) {
	s := newSession(t, 1000)
	s.Budget.Store = memoryStore(nil)
	first := s.first(issues(20))
	if s.id != "" || !first.Get("lost").Exists() || first.Get("items.#").Int() == 0 {
		t.Errorf("got %s", first)
	}
}

func TestAnotherServersResultIsHeldToTheBudget(t *testing.T) {
	const image = `{"type":"image","data":"AA=="}`
	text := func(text string) string { return `{"type":"text","text":` + quote(text) + `}` }
	list := issues(9)
	for _, c := range []struct{ content, structured, paths, values string }{
		{text(list), `{"result":` + list + `}`, "total,path", "9"},
		{text("Found 9."), `{"issues":` + list + `}`, "path,outer.content", `"structuredContent.issues","Found 9."`},
		{text(`{"a":` + list + `}`), `{"a":` + list + `}`, "path", `"a"`},
		{strings.Repeat(text(`{"n":1}`)+",", 200) + text(`{}`), `null`, "total", "201"},
		{`{"type":"resource","resource":{"uri":"u","text":` + quote(list) + `}}`, `null`, "outer.uri", `"u"`},
		// With its twin it is too large, and alone it is not.
		{text(`{"a":` + issues(3) + `}`), `{"a":` + issues(3) + `}`, "a.#,result_id", "3"},
	} {
		s := newSession(t, 1200)
		got := gjson.ParseBytes(s.Result(t.Context(),
			[]byte(`{"content":[`+c.content+`,`+image+`],"structuredContent":`+c.structured+`,"_meta":{"a":1}}`)))
		want(t, got, "content.#,content.1,structuredContent,_meta", `2,`+image+`,{"a":1}`)
		want(t, s.checked([]byte(got.Get("content.0.text").Str)), c.paths, c.values)
	}
	picture := `{ "content":[{"type":"image","data":"` + strings.Repeat("A", 4000) + `"}]}`
	if string(newSession(t, 500).Result(t.Context(), []byte(picture))) != picture {
		t.Error("an image was changed")
	}
}
