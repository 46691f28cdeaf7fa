package agent_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
)

// kind says how one sort of record is written. Its name ends those of its update and delete tools.
type kind struct {
	name, create, idField, textField string
	parent                           *kind
}

var (
	characterKind = &kind{"character", "web_create_character", "character_id", "name", nil}
	sessionKind   = &kind{"session", "web_create_session", "session_id", "name", nil}
	messageKind   = &kind{"message", "web_send_message", "message_id", "content", sessionKind}
	bookKind      = &kind{"world_book", "web_create_world_book", "book_id", "name", nil}
	entryKind     = &kind{"world_book_entry", "web_add_world_book_entry", "entry_id", "content", bookKind}
	memoryKind    = &kind{"memory", "web_add_memory", "memory_id", "content", nil}
	documentKind  = &kind{"knowledge", "web_add_knowledge", "doc_id", "content", nil}

	kinds = []*kind{characterKind, sessionKind, messageKind, messageKind, bookKind, entryKind, memoryKind, documentKind}
	words = []string{"tiger", "river", "lamp", "猫", "雨"}
)

type record struct {
	kind                      *kind
	id, text                  string
	parent                    *record
	characters                []*record
	system, disabled, deleted bool
}

// world is the model of one namespace: every record that it ever had, in order.
type world struct {
	t       *testing.T
	app     *apptest.App
	random  *rand.Rand
	records []*record
	other   *world
}

type arguments = map[string]any

func (w *world) call(tool string, given arguments) (gjson.Result, error) {
	encoded, err := json.Marshal(given)
	apptest.Check(w.t, err)
	output, err := w.app.Ops.Call(w.t.Context(), w.app.Admin, tool, encoded)
	if err != nil {
		return gjson.Result{}, err
	}
	encoded, err = output.JSON()
	return gjson.ParseBytes(encoded), err
}

func (w *world) live(k *kind, parent *record) []*record {
	return slices.DeleteFunc(slices.Clone(w.records), func(r *record) bool {
		return r.kind != k || r.deleted || (parent != nil && r.parent != parent)
	})
}

// pick mostly gives a live record, and otherwise one that may be deleted or of the other namespace.
func (w *world) pick(k *kind) (_ *record, exists bool) {
	choices := w.live(k, nil)
	if len(choices) == 0 || w.random.IntN(6) == 0 {
		choices = slices.DeleteFunc(slices.Concat(w.records, w.other.records), func(r *record) bool {
			return r.kind != k
		})
		choices = append(choices, &record{kind: k, id: "nothing", parent: &record{id: "nothing"}})
	}
	picked := choices[w.random.IntN(len(choices))]
	return picked, slices.Contains(w.live(k, nil), picked)
}

func (w *world) word() string { return words[w.random.IntN(len(words))] }

func idsOf(records []*record) (ids []string) {
	for _, r := range records {
		ids = append(ids, r.id)
	}
	return ids
}

// fill gives a record new content, and reports whether all that it refers to exists.
func (w *world) fill(r *record, given arguments) bool {
	r.text = w.word() + " " + w.word()
	given[r.kind.textField] = r.text
	if (r.kind != sessionKind && r.kind != bookKind) || w.random.IntN(3) == 0 {
		return true
	}
	r.characters = nil
	valid := true
	field := "character_id"
	most := 1
	if r.kind == bookKind {
		field = "character_ids"
		most = 2
	}
	for range w.random.IntN(most + 1) {
		if character, exists := w.pick(characterKind); !slices.Contains(r.characters, character) {
			r.characters = append(r.characters, character)
			valid = valid && exists
		}
	}
	given[field] = strings.Join(idsOf(r.characters), ",")
	return valid
}

// attempt checks that a write succeeds exactly when the model says so.
func (w *world) attempt(valid bool, tool string, r *record, given arguments) bool {
	if r.kind.parent != nil {
		given[r.kind.parent.idField] = r.parent.id
	}
	result, err := w.call(tool, given)
	if (valid && err != nil) || (!valid && model.CodeOf(err) != model.NotFound) {
		w.t.Fatalf("%s %v: valid is %v, and the error %v", tool, given, valid, err)
	}
	if valid {
		r.id = result.Get(r.kind.idField).Str
	}
	return valid
}

func (w *world) create(k *kind) {
	r := &record{kind: k}
	given := arguments{}
	valid := true
	if k.parent != nil {
		r.parent, valid = w.pick(k.parent)
	}
	if k == memoryKind || k == documentKind {
		given["title"] = "untitled"
	} else if r.system = k == messageKind && w.random.IntN(4) == 0; r.system {
		given["role"] = "system"
	}
	if w.attempt(w.fill(r, given) && valid, k.create, r, given) {
		w.records = append(w.records, r)
	}
}

func (w *world) update(k *kind) {
	r, exists := w.pick(k)
	changed := *r
	given := arguments{k.idField: r.id}
	if w.attempt(w.fill(&changed, given) && exists, "web_update_"+k.name, r, given) {
		*r = changed
	}
}

func (w *world) remove(k *kind) {
	gone, exists := w.pick(k)
	if !w.attempt(exists, "web_delete_"+k.name, gone, arguments{k.idField: gone.id}) {
		return
	}
	for _, r := range w.records {
		r.deleted = r.deleted || r == gone || r.parent == gone
		at := slices.Index(r.characters, gone)
		if at >= 0 {
			r.characters = slices.Delete(r.characters, at, at+1)
			r.disabled = r.disabled || (r.kind == bookKind && len(r.characters) == 0)
		}
	}
}

func (w *world) said(session *record) []*record {
	return slices.DeleteFunc(w.live(messageKind, session), func(r *record) bool { return r.system })
}

// fields is how a list should show a record.
func (w *world) fields(r *record) arguments {
	want := arguments{"id": r.id, r.kind.textField: r.text}
	switch r.kind {
	case sessionKind:
		want["character_id"] = strings.Join(idsOf(r.characters), "")
		want["message_count"] = len(w.said(r))
	case bookKind:
		want["character_ids"] = idsOf(r.characters)
		want["enabled"] = !r.disabled
		want["entry_count"] = len(w.live(entryKind, r))
	case documentKind:
		want = arguments{"id": r.id, "preview": r.text, "size": len([]rune(r.text))}
	}
	return want
}

func (w *world) wantList(tool string, given arguments, path string, want []*record) {
	result, err := w.call(tool, given)
	got := result.Get(path).Array()
	if err != nil || len(got) != len(want) {
		w.t.Fatalf("%s %v: %v %s\nwant %v", tool, given, err, result.Raw, idsOf(want))
	}
	for i, r := range want {
		for name, value := range w.fields(r) {
			if fmt.Sprint(got[i].Get(name).Value()) != fmt.Sprint(value) {
				w.t.Fatalf("%s: want %s %v in %s", tool, name, value, got[i].Raw)
			}
		}
	}
}

func (w *world) wantFound(tool, idField string, among []*record) {
	word := w.word()
	result, err := w.call(tool, arguments{"query": word, "top_k": 1000})
	var got []string
	for _, hit := range result.Get("results").Array() {
		got = append(got, hit.Get(idField).Str)
		for _, repeat := range hit.Get("repeats").Array() {
			got = append(got, repeat.Str)
		}
	}
	want := idsOf(slices.DeleteFunc(among, func(r *record) bool { return !strings.Contains(r.text, word) }))
	slices.Sort(got)
	if err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		w.t.Fatalf("%s %s: %v %v, want %v", tool, word, err, got, want)
	}
}

func (w *world) compare() {
	w.wantList("web_list_characters", nil, "characters", w.live(characterKind, nil))
	w.wantList("web_list_sessions", nil, "sessions", w.live(sessionKind, nil))
	w.wantList("web_list_world_books", nil, "world_books", w.live(bookKind, nil))
	w.wantList("web_list_knowledge", nil, "documents", w.live(documentKind, nil))
	memories := w.live(memoryKind, nil)
	offset := w.random.IntN(len(memories) + 1)
	limit := 1 + w.random.IntN(20)
	w.wantList("web_list_memories", arguments{"offset": offset, "limit": limit}, "memories",
		memories[offset:min(offset+limit, len(memories))])
	for _, session := range w.live(sessionKind, nil) {
		said := w.said(session)
		w.wantList("web_get_messages", arguments{"session_id": session.id, "limit": limit}, "messages",
			said[max(0, len(said)-limit):])
	}
	for _, book := range w.live(bookKind, nil) {
		w.wantList("web_get_world_book", arguments{"book_id": book.id}, "world_book.entries", w.live(entryKind, book))
	}
	w.wantFound("web_search_memories", "id", memories)
	w.wantFound("web_search_knowledge", "doc_id", w.live(documentKind, nil))
	w.wantFound("web_search_messages", "message_id", w.said(nil))
}

func TestOperationsAgreeWithAModel(t *testing.T) {
	t.Parallel()
	seeds := 1
	app := apptest.Start(t)
	if os.Getenv("CATFLAP_LONG") != "" {
		seeds = 25
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			a := &world{t: t, app: app.In(fmt.Sprint("a", seed)), random: random}
			a.other = &world{t: t, app: app.In(fmt.Sprint("b", seed)), random: random, other: a}
			worlds := []*world{a, a.other}
			for _, w := range worlds {
				w.create(memoryKind) // A namespace begins with its first write.
			}
			for step := 1; step <= 400; step++ {
				w := worlds[random.IntN(2)]
				[]func(*kind){w.create, w.create, w.update, w.remove}[random.IntN(4)](kinds[random.IntN(len(kinds))])
				if step%10 == 0 {
					a.compare()
					a.other.compare()
				}
			}
		})
	}
}
