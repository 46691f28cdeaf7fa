package console

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/web"
)

// offeredCharacters is how many of the newest a book's form has a box for. Others are bound by their id.
const offeredCharacters = 100

func bookInPath(v *visit) agent.BookRef { return agent.BookRef{BookID: v.param("id")} }

func getBook(v *visit) (agent.WorldBookResult, error) {
	wanted := v.recordsWanted()
	return do(
		v,
		agent.GetWorldBook{
			BookRef:  bookInPath(v),
			Contains: wanted.Contains,
			Limit:    wanted.Limit,
			Offset:   wanted.Offset,
		},
	)
}

func listBooks(v *visit) error {
	list, err := do(v, agent.ListWorldBooks{CharacterID: v.query("bound"), Paging: v.recordsWanted()})
	if err != nil {
		return err
	}
	paging := v.pagingUpTo(list.NextOffset, list.Total)
	return v.render(web.BooksPage(list.WorldBooks, paging, namedCharacters(v, v.page.Query["bound"])))
}

func showBook(v *visit, found agent.WorldBookResult) (err error) {
	ids := found.WorldBook.CharacterIDs
	var tried web.TriedSentence
	text := v.query("text")
	if strings.TrimSpace(text) != "" {
		sentence := agent.MatchEntries{BookRef: bookInPath(v), Text: text, CharacterID: v.query("character_id")}
		tried.EntryMatches, err = do(v, sentence)
		if err == nil && len(tried.Active) > 0 {
			tried.LoreFit, err = do(v, chat.FitLore{MatchEntries: sentence})
		}
		if err != nil {
			return err
		}
	}
	return v.render(
		web.BookPage(
			found.WorldBook,
			v.pagingUpTo(found.NextOffset, found.Total),
			namedCharacters(v, ids[:min(len(ids), pageSize)]),
			tried,
		),
	)
}

// namedCharacters labels each id with its character's name, or with itself if it names none.
func namedCharacters(v *visit, ids []string) (named []web.Choice) {
	for _, id := range ids {
		found, err := do(v, agent.GetCharacter{CharacterRef: agent.CharacterRef{CharacterID: id}})
		if err == nil {
			named = append(named, web.Choice{Value: id, Label: found.Character.Name})
		} else if id != "" {
			named = append(named, web.Choice{Value: id, Label: id})
		}
	}
	return named
}

// showBookForm offers the bound characters first and in their order, which an untouched form then keeps.
func showBookForm(v *visit, heading web.Heading, f *web.Form) error {
	newest, more, err := newestCharacters(v, offeredCharacters)
	if err != nil {
		return err
	}
	bound := f.Values["character_ids"]
	choices := namedCharacters(v, bound)
	for _, card := range newest {
		if !slices.Contains(bound, card.Value) {
			choices = append(choices, card)
		}
	}
	return v.render(web.BookFormPage(heading, f, choices, more))
}

func createBook(v *visit) error {
	f := web.FormOf(model.WorldBook{Enabled: true, CharacterIDs: v.page.Query["character"]})
	saved, ok := saveRecord(v, f, agent.CreateWorldBook{})
	if ok {
		return v.done(web.WorldBooks.At(saved.BookID), "common.created", "Name", saved.Name)
	}
	return showBookForm(v, web.WorldBooks.Creating(v.ctx), f)
}

func editBook(v *visit, found agent.WorldBookResult) error {
	book := found.WorldBook.WorldBook
	f := recordForm(book)
	_, ok := saveRecord(v, f, agent.UpdateWorldBook{BookRef: bookInPath(v)})
	if ok {
		return v.done(web.WorldBooks.At(book.ID), "common.saved", "Name", f.Get("name"))
	}
	return showBookForm(v, web.WorldBooks.Editing(book.ID, book.Name), f)
}

func deleteBook(v *visit, found agent.WorldBookResult) error {
	loss := web.T(v.ctx, "books.loss_empty")
	count := found.WorldBook.EntryCount
	if count > 0 {
		loss = web.T(v.ctx, "books.loss", "Count", count)
	}
	return deleteRecord(
		v,
		agent.DeleteWorldBook{BookRef: bookInPath(v)},
		found.WorldBook.Name,
		loss,
		web.WorldBooks.Path,
	)
}

func entryInPath(v *visit) agent.EntryRef {
	return agent.EntryRef{EntryID: v.param("id"), BookRef: agent.BookRef{BookID: v.param("book")}}
}

func getEntry(v *visit) (agent.EntryResult, error) {
	return do(v, agent.GetEntry{EntryRef: entryInPath(v)})
}

func showEntry(v *visit, found agent.EntryResult) error {
	return v.render(web.EntryPage(found.WorldBook, found.Entry))
}

func createEntry(v *visit) error {
	ref := entryInPath(v).BookRef
	found, err := do(v, agent.GetWorldBook{BookRef: ref, Limit: 1})
	if err != nil {
		return err
	}
	f := web.FormOf(model.NewEntry())
	book := web.WorldBooks.At(ref.BookID)
	splitTypedKeys(v, f)
	_, ok := saveRecord(v, f, agent.AddEntry{BookRef: ref})
	if ok {
		return v.done(book, "entries.added")
	}
	heading := web.Heading{
		Title: web.T(v.ctx, "entries.new"),
		Lead:  found.WorldBook.Name,
		Back:  web.Link{Label: "entries.book", Path: book},
	}
	return v.render(web.EntryFormPage(heading, f))
}

func editEntry(v *visit, found agent.EntryResult) error {
	f := recordForm(found.Entry, "keywords", "secondary_keys")
	book := web.WorldBooks.At(found.WorldBook.ID)
	splitTypedKeys(v, f)
	_, ok := saveRecord(v, f, agent.UpdateEntry{EntryRef: entryInPath(v)})
	if ok {
		return v.done(book, "entries.saved")
	}
	heading := web.Heading{
		Title: web.EntryName(found.Entry),
		Lead:  found.WorldBook.Name,
		Back:  web.Link{Label: "entries.book", Path: book},
	}
	return v.render(web.EntryFormPage(heading, f))
}

func deleteEntry(v *visit, found agent.EntryResult) error {
	return deleteRecord(
		v,
		agent.DeleteEntry{EntryRef: entryInPath(v)},
		web.EntryName(
			found.Entry,
		),
		web.T(v.ctx, "entries.loss", "Name", found.WorldBook.Name),
		web.WorldBooks.At(found.WorldBook.ID),
	)
}

func redirectToBook(v *visit) error {
	return v.redirect(web.WorldBooks.At(v.param("book")))
}
