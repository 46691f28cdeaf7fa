package web

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
)

// RecordKind is what the pages of one kind of agent data differ in.
type RecordKind struct {
	Path                            string
	icon                            IconName
	title, lead, add, search, empty Msg
}

// The kinds of agent data that share their pages' frames.
var (
	Characters = RecordKind{
		"/characters",
		"cat",
		"nav.characters",
		"characters.lead",
		"characters.new",
		"characters.search",
		"characters.empty",
	}
	WorldBooks = RecordKind{
		"/world-books",
		"book",
		"nav.world_books",
		"books.lead",
		"books.new",
		"books.search",
		"books.empty",
	}
	Memories = RecordKind{
		"/memories",
		"spark",
		"nav.memories",
		"memories.lead",
		"memories.new",
		"memories.search",
		"memories.empty",
	}
	Knowledge = RecordKind{
		"/knowledge",
		"document",
		"nav.knowledge",
		"knowledge.lead",
		"knowledge.new",
		"knowledge.search",
		"knowledge.empty",
	}
)

// At is the path of a record, or of one of its pages.
func (k RecordKind) At(id string, page ...string) string { return Path(Path(k.Path, id), page...) }

// Creating heads the form of a new record.
func (k RecordKind) Creating(ctx context.Context) Heading { return k.heading(T(ctx, k.add)) }

// Editing heads the form of a stored record.
func (k RecordKind) Editing(id, name string) Heading {
	return Heading{Title: name, Back: Link{"common.back", k.At(id)}}
}

func (k RecordKind) heading(title string) Heading {
	return Heading{Title: title, Back: Link{k.title, k.Path}}
}

// recordFilters are the parameters that narrow a list, with their labels.
var recordFilters = []struct {
	name  string
	label Msg
}{{"tag", "records.tag"}, {"character", "memories.character"}, {"target", "memories.target"}}

// narrowed reports whether an empty list may be so for a filter or a page past the end.
func narrowed(ctx context.Context) bool {
	return slices.ContainsFunc([]string{"tag", "character", "bound", "target", "type", "page"}, func(name string) bool {
		return PageOf(ctx).Query.Get(name) != ""
	})
}

// ItemSuffix ends the name of a control that holds one item of a list.
const ItemSuffix = "[]"

// Separate makes Lines give each item of a list its own control, as items that hold line ends need.
func (f *Form) Separate(name string) { f.Values[name+ItemSuffix] = nil }

func (f *Form) editing() bool { return f.Values.Has("if_revision") }

// focusIfNew is for the first field of a record's form.
func (f *Form) focusIfNew() Option { return Attr("autofocus", !f.editing()) }

// needed is Required, except for a stored record that was imported without the field.
func (f *Form) needed(name string) Option { return Attr("required", !f.editing() || f.Get(name) != "") }

// withMatches shows a text with what a search matches in it marked.
func withMatches(query, text string) templ.Component {
	var html strings.Builder
	at := 0
	if query != "" {
		for _, span := range agent.MatchedSpans(query, text) {
			html.WriteString(
				templ.EscapeString(text[at:span[0]]) + "<mark>" + templ.EscapeString(text[span[0]:span[1]]) + "</mark>",
			)
			at = span[1]
		}
	}
	return templ.Raw(html.String() + templ.EscapeString(text[at:]))
}

// listedLength keeps a list small, whatever its records hold.
const listedLength = 300

func listedText(text string) string { return model.Preview(text, listedLength) }

// listedMatch is listedText from where the page's search matches, which it marks.
func listedMatch(ctx context.Context, text string) templ.Component {
	query := PageOf(ctx).Query.Get("q")
	return withMatches(query, agent.AroundMatch(query, text, listedLength))
}

// EntryName is what an entry goes by, as it need not have a name.
func EntryName(e model.Entry) string {
	return model.Preview(
		cmp.Or(
			strings.TrimSpace(e.Name),
			strings.TrimSpace(strings.Join(e.Keywords, ", ")),
			strings.TrimSpace(e.Content),
			e.ID,
		),
		60,
	)
}

// CharacterLoss says what deleting a character does to the rest.
func CharacterLoss(ctx context.Context, ties model.CharacterTies) string {
	sentences := []string{T(ctx, "characters.loss")}
	for i, count := range []int{ties.Sessions, ties.Books - ties.SoleBooks, ties.SoleBooks} {
		if count > 0 {
			sentences = append(
				sentences,
				T(
					ctx,
					[]Msg{"characters.loss_chats", "characters.loss_books", "characters.loss_sole_books"}[i],
					"Count",
					count,
				),
			)
		}
	}
	return strings.Join(sentences, " ")
}
