package imports

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// Folder is a folder on disk that was named to an import.
type Folder struct{ name, id string }

// Folders names the folders that OnDisk lists for the same paths.
func Folders(paths ...string) (folders []Folder, err error) {
	for _, given := range paths {
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		folders = append(folders, Folder{name: given, id: folderID(absolute)})
	}
	return folders, nil
}

// folderID comes from the whole path, since two folders may have one name.
func folderID(absolute string) string { return loose.Digest(absolute) }

// checkSync refuses a folder without documents: a disk that is not mounted looks as if everything was deleted.
func (j *Job) checkSync(folders []Folder) error {
	for _, folder := range folders {
		if !j.hasDocuments[folder.id] {
			return model.Errorf(model.InvalidInput, "imports.sync_empty",
				"%s is not a folder that holds documents, so it cannot be synced", folder.name)
		}
	}
	return nil
}

// removeGone runs in the import's last transaction, once every file has its document.
func (w *Writer) removeGone() error {
	documents, err := w.Tx.DocumentsWithExtra(w.Namespace())
	if err != nil {
		return err
	}
	for i := range documents {
		document := &documents[i]
		last := stampOf(&document.Record)
		switch {
		case w.placed[document.ID]:
			err = w.adopt(document, last)
		case w.hasDocuments[last.Folder] && w.isGone(document.Source):
			err = w.remove(document, last)
		}
		if err != nil {
			return err
		}
	}
	return w.cancelled()
}

// adopt gives a folder the unchanged document that came from no folder or, with Force, from another.
func (w *Writer) adopt(document *model.DocumentSummary, last stamp) error {
	file := w.byName[strings.ToLower(document.Source)]
	if file == nil || last.Folder == file.folder || last.Folder != "" && !w.Options.Force {
		return nil
	}
	last.Folder = file.folder
	extra := loose.Parse(document.Extra)
	extra.Set(stampName, last)
	document.Extra = extra.JSON()
	return w.Tx.SaveDocumentExtra(document)
}

// isGone is false for a file that is there but was skipped, or that may be behind a link.
func (w *Writer) isGone(name string) bool {
	file := w.byName[strings.ToLower(name)]
	if file != nil && file.Name == name {
		return false
	}
	for folder := path.Dir(name); folder != path.Dir(folder); folder = path.Dir(folder) {
		file := w.byName[strings.ToLower(folder)]
		if file != nil && file.refusal.Text != "" {
			return false
		}
	}
	return true
}

func (w *Writer) remove(document *model.DocumentSummary, last stamp) error {
	change := Change{File: document.Source, Kind: "document", Name: document.Title, ID: document.ID}
	if last.Revision != document.Revision {
		change.Action = Skipped
		change.Phrase = model.Phrasef("imports.gone_but_edited", "its file is gone, but it was edited here, so it stays")
		w.report.add(change)
		return nil
	}
	change.Action = Removed
	change.Phrase = model.Phrasef("imports.gone", "%s is gone", document.Source)
	w.report.add(change)
	return ifUnedited(w.Namespace(), document.ID, w.Tx.Document, w.Tx.DeleteDocument)
}
