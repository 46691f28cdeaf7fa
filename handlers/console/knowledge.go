package console

import (
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/web"
)

// shownPassage, in characters, is how much a document's page quotes from where a search led.
const shownPassage = 600

func documentInPath(v *visit) agent.DocumentRef { return agent.DocumentRef{DocID: v.param("id")} }

func getDocument(v *visit) (model.Document, error) {
	found, err := do(v, agent.GetKnowledge{DocumentRef: documentInPath(v)})
	return found.Document, err
}

func listDocuments(v *visit) error {
	if v.searchText() == "" {
		list, err := do(v, agent.ListKnowledge{Tag: v.query("tag"), Paging: v.recordsWanted()})
		if err != nil {
			return err
		}
		return v.render(web.KnowledgePage(list.Documents, v.pagingUpTo(list.NextOffset, list.Total)))
	}
	wanted := agent.Search{Query: v.query("q"), TopK: bestMatches}
	found, err := do(v, agent.SearchKnowledge{Search: wanted, MaxPassages: 1})
	if err != nil {
		return err
	}
	hits, paging := pageOf(v, found.Results)
	return v.render(web.KnowledgeHitsPage(hits, paging, found.Count == bestMatches))
}

// showDocument opens the part that ?page names, or else the one that holds the character ?at.
func showDocument(v *visit, document model.Document) error {
	offset, _ := strconv.Atoi(v.query("at")) // Nonsense is the start.
	start := len(model.Head(document.Content, offset))
	parts := web.MarkdownParts(document.Content)
	at := 0
	var passage string
	if v.query("page") != "" {
		at = min(v.window().Offset/pageSize, len(parts)-1)
	} else {
		for end := len(parts[0]); end <= start && at+1 < len(parts); end += len(parts[at]) {
			at++
		}
		if start > 0 || v.query("find") != "" {
			passage = quotePassage(v, document.Content[start:])
		}
	}
	paging := web.Paging{Window: model.Window{Limit: 1, Offset: at}, Total: len(parts)}
	return v.render(web.DocumentPage(document.DocumentSummary, parts[at], paging, passage))
}

// quotePassage is the best of the passage that opens a text, and is ?length characters long.
func quotePassage(v *visit, text string) string {
	length, _ := strconv.Atoi(v.query("length")) // Nonsense is as much as is shown.
	return agent.AroundMatch(v.query("find"), model.Preview(text, max(length, shownPassage)), shownPassage)
}

func createDocument(v *visit) error {
	f := web.FormOf(nil)
	saved, ok := saveRecord(v, f, agent.AddKnowledge{})
	if ok {
		return v.done(web.Knowledge.At(saved.DocID), "common.created", "Name", saved.Title)
	}
	return v.render(web.DocumentFormPage(web.Knowledge.Creating(v.ctx), f))
}

func editDocument(v *visit, document model.Document) error {
	f := recordForm(document, "tags")
	_, ok := saveRecord(v, f, agent.UpdateKnowledge{DocumentRef: documentInPath(v)})
	if ok {
		return v.done(web.Knowledge.At(document.ID), "common.saved", "Name", f.Get("title"))
	}
	return v.render(web.DocumentFormPage(web.Knowledge.Editing(document.ID, document.Title), f))
}

func deleteDocument(v *visit, document model.Document) error {
	return deleteRecord(
		v,
		agent.DeleteKnowledge{DocumentRef: documentInPath(v)},
		document.Title,
		web.T(v.ctx, "knowledge.loss"),
		web.Knowledge.Path,
	)
}
