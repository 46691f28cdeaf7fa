package imports

import (
	"cmp"
	"context"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/article"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// articleReaders go by extension, because any text is valid Markdown.
var articleReaders = map[string]func([]byte) (model.Document, error){
	".md": article.Markdown, ".markdown": article.Markdown, ".mdx": article.Markdown,
	".txt": article.Text, ".text": article.Text, ".rst": article.Text,
	".html": article.HTML, ".htm": article.HTML, ".xhtml": article.HTML,
}

var knowledgeFormat = Format{
	Name: model.Phrasef("imports.format_articles", "Markdown, text and HTML"), Scope: model.WebWrite, Read: readArticle,
	Recognise: func(_ *Job, f *File) bool { return articleReaders[f.Ext()] != nil },
}

func readArticle(_ context.Context, _ *Job, f *File) (Write, error) {
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	document, err := articleReaders[f.Ext()](text)
	if err != nil {
		return nil, err
	}
	f.forget()
	document.Title = cmp.Or(document.Title, f.Stem())
	document.Source = f.Name
	digest := loose.Digest(document.Title, document.Content)
	// A path says which document it is. A bare README.md could be any, so its title must agree too.
	family := []string{f.key}
	if !strings.Contains(f.key, "/") {
		family = append(family, document.Title)
	}
	return func(w *Writer) error {
		if document.Content == "" {
			w.Report("file", f.Name, Skipped, model.Phrasef("imports.no_text", "it has no text"))
			return nil
		}
		in := w.document(&document, digest, model.Phrase{})
		if err := w.assignID(in, family...); err != nil {
			return err
		}
		return w.store(in)
	}, nil
}
