package imports

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/article"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// articleReaders go by extension, because any text is valid Markdown.
var articleReaders = map[string]func([]byte) (model.Document, error){
	".md": article.Markdown, ".markdown": article.Markdown, ".mdx": article.Markdown,
	".txt": article.Text, ".text": article.Text, ".rst": article.Text,
	".html": article.HTML, ".htm": article.HTML, ".xhtml": article.HTML,
	".csv": article.CSV, ".tsv": article.CSV,
}

// borrowedCode matches the paths of source files that were installed or minified, and not written here.
var borrowedCode = regexp.MustCompile(`/(node_modules|vendor|site-packages)/|\.min\.\w+$`)

var knowledgeFormat = Format{
	Name:  model.Phrasef("imports.format_articles", "Markdown, text, HTML, PDF, DOCX, CSV and source files"),
	Scope: model.WebWrite, Read: readArticle,
	Separable: true,
	Recognise: func(_ *Job, f *File) bool {
		return articleReaders[f.Ext()] != nil || f.isSource() || f.isDOCX() || article.IsPDF(f.Head())
	},
}

func (f *File) isSource() bool { return article.Languages[f.Ext()] != "" }

func (f *File) isDOCX() bool { return f.Ext() == ".docx" && article.IsDOCX(f.Head()) }

// article reads a file as a document. The note says what was left out or guessed.
func (f *File) article(ctx context.Context) (document model.Document, note model.Phrase, err error) {
	isPDF := article.IsPDF(f.Head())
	switch {
	case f.isSource() && borrowedCode.MatchString(f.key):
		return document, note, article.Unusable{Phrase: model.Phrasef("imports.borrowed_code",
			"a dependency, or minified")}
	case (isPDF || f.isSource()) && f.Size > article.MaxPDF:
		return document, note, article.Unusable{Phrase: model.Phrasef("imports.file_too_large",
			"it is larger than the limit of %d MiB", article.MaxPDF>>20)}
	}
	content, err := f.Bytes()
	if err != nil {
		return document, note, err
	}
	if isPDF {
		return article.PDF(ctx, content)
	}
	if f.isDOCX() {
		document, err = article.DOCX(content)
		return document, note, err
	}
	if content, err = withoutBOM(content); err != nil {
		return document, note, err
	}
	if f.Ext() == ".csv" || f.Ext() == ".tsv" {
		decoded, isGBK := article.FromGBK(content)
		if isGBK {
			content = decoded
			note = model.Phrasef("imports.read_as_gbk", "it is not UTF-8, and was read as Chinese in GBK")
		}
	}
	if f.isSource() {
		document, err = article.Source(content, article.Languages[f.Ext()])
		document.Title = f.Name // Many files are called main.go.
	} else {
		document, err = articleReaders[f.Ext()](content)
	}
	return document, note, err
}

func readArticle(ctx context.Context, j *Job, f *File) (Write, error) {
	document, note, err := f.article(ctx)
	f.forget()
	if unusable, ok := errors.AsType[article.Unusable](err); ok {
		j.Skip(f, unusable.Phrase)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	// A small file can hold much text, which stays in memory until it is stored.
	j.loaded += max(int64(len(document.Content))-f.Size, 0)
	if f.folder != "" && document.Content != "" {
		j.hasDocuments[f.folder] = true
	}
	document.Title = cmp.Or(document.Title, f.Stem())
	document.Source = f.Name
	digest := loose.Digest(document.Title, document.Content)
	// A path says which document it is. A bare README.md could be any, so its title must agree too.
	who := identity{family: []string{f.key}, byPath: true}
	if !strings.Contains(f.key, "/") {
		who = identity{family: []string{f.key, document.Title}, names: (*db.Tx).DocumentFileNames, name: f.Name}
	}
	return func(w *Writer) error {
		if document.Content == "" {
			w.Report("file", f.Name, Skipped, model.Phrasef("imports.no_text", "it has no text"))
			return nil
		}
		in := w.document(&document, digest, note)
		in.Folder = f.folder
		if err := w.assignID(in, who); err != nil {
			return err
		}
		return w.store(in)
	}, nil
}
