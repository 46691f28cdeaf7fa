// Package imports brings other programs' files into Catflap: all of them or none, with a report.
package imports

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// frugalImport is the size of the files from which an import saves memory at some cost in time.
const frugalImport = 8 << 20

// Service is what the import operations run on.
type Service struct {
	Store    *db.Store
	Registry *registry.Service
}

// Operations lists the package's operations.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{
		op.Define(s.Store, s, Import{}),
		op.Define(s.Store, s, InspectOpenAPI{}),
		op.Define(s.Store, s, ExportCharacter{}),
		op.Define(s.Store, s, ExportWorldBook{}),
	}
}

type Import struct {
	Shared bool     `json:"shared,omitzero" doc:"Give memories and chats to the namespace. Otherwise a signed-in person's are private."`
	Files  []Upload `json:"files,omitempty" doc:"The files. A zip is opened, and names with slashes make folders."`
	URLs   []string `json:"urls,omitempty" jsonschema:"maxItems=20" doc:"More files, to fetch."`
	DryRun bool     `json:"dryRun,omitzero" doc:"Report what would change, and change nothing."`
	Options
	// Sources are more files, for a caller that has them on disk or in memory.
	Sources []*File `json:"-"`
	// Sync, from Folders, lists the folders of all Sources. Documents whose files are gone from them are removed.
	Sync []Folder `json:"-"`
	// Progress, when set, must not block: other writes wait for it.
	Progress func(Progress) `json:"-"`
}

// Options are the choices that some formats need.
type Options struct {
	Server         string         `json:"server,omitzero" doc:"Unique key of the server that gets the tools, for a file that names none."`
	OpenAPI        OpenAPIOptions `json:"openapi,omitzero"`
	Force          bool           `json:"force,omitzero" doc:"Overwrite what was edited here since it was last imported."`
	Existing       Existing       `json:"existing,omitzero" jsonschema:"enum=replace,enum=add" doc:"What becomes of a card, lorebook, chat or lone document that differs from its namesake here."`
	Choices        []FileChoice   `json:"choices,omitempty" doc:"The same choice, for single files."`
	SkipUnreadable bool           `json:"skipUnreadable,omitzero" doc:"Leave out a file that cannot be read, and import the rest."`
	// NekoBotKey opens NekoBot's encrypted files, where its key is not among them.
	NekoBotKey string `json:"-"`
}

// Upload is a file inside a call's arguments.
type Upload struct {
	Name   string `json:"name" jsonschema:"required,minLength=1"`
	Text   string `json:"text,omitzero" doc:"The content, when it is text."`
	Base64 []byte `json:"base64,omitzero" doc:"The content, when it is not."`
}

// Progress says how far a stage has come.
type Progress struct {
	Stage       Stage
	Done, Total int
}

// Stage is a part of an import.
type Stage string

const (
	Reading Stage = "reading"
	Writing Stage = "writing"
)

func (Import) Spec() op.Spec {
	return op.Spec{
		Name: "import_files", Scope: model.WebWrite, Effect: op.Updates, MaxText: 16 << 20, Unlogged: true,
		Description: "Import files, each recognised by its content: all or nothing. Importing twice makes no " +
			"duplicates.",
	}
}

func (in Import) Run(ctx context.Context, s *Service, r *op.Request) (Report, error) {
	sources := slices.Clone(in.Sources)
	for i, upload := range in.Files {
		if upload.Text != "" && len(upload.Base64) > 0 {
			return Report{}, model.Invalid(fmt.Sprintf("files.%d.text", i), "imports.text_and_base64",
				"cannot be given together with base64")
		}
		sources = append(sources, InMemory(upload.Name, append(upload.Base64, upload.Text...)))
	}
	for _, address := range in.URLs {
		file, err := s.fetch(ctx, r.Caller, address)
		if err != nil {
			return Report{}, err
		}
		sources = append(sources, file)
	}
	if len(sources)+len(in.Sync) == 0 {
		return Report{}, model.Errorf(model.InvalidInput, "imports.no_files", "choose some files or a folder first")
	}
	if in.Shared {
		r = r.SharedOnly()
	}
	job := &Job{Service: s, Caller: r.Caller, Options: in.Options, DryRun: in.DryRun, progress: in.Progress}
	job.sync = len(in.Sync) > 0
	if err := job.open(ctx, sources); err != nil {
		return Report{}, err
	}
	frugal := job.size() >= frugalImport
	if frugal {
		defer budget.Frugally()()
	}
	if err := job.read(ctx); err != nil {
		return Report{}, err
	}
	if frugal {
		debug.FreeOSMemory() // What reading needed makes way for the report.
	}
	if err := job.checkSync(in.Sync); err != nil {
		return Report{}, err
	}
	if err := job.leaveOutUnstorable(ctx, r); err != nil {
		return Report{}, err
	}
	if err := job.store(ctx, r); err != nil {
		return Report{}, err
	}
	if !in.DryRun && job.report.changesAnything() {
		s.Registry.Refresh(ctx)
	}
	job.report.DryRun = in.DryRun
	return job.report, nil
}

// located is an error that already names its file, from a format that reads several.
type located struct{ error }

func inFile(name string, problem model.Phrase) model.Phrase {
	return model.Phrasef("imports.in_file", "%s: %s", name, problem)
}

// blame names the file that an error is about. A reader's plain error describes bad input.
func blame(name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if known, ok := errors.AsType[located](err); ok {
		return known.error
	}
	failure := model.NewError(model.InvalidInput, "", inFile(name, model.PhraseOf(err)))
	if coded, ok := errors.AsType[*model.Error](err); ok {
		failure.Code = coded.Code
		failure.Cause = coded.Cause
	}
	return failure
}
