package imports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry/apply"
)

// Job is one import in progress.
type Job struct {
	*Service
	Caller  *op.Caller
	Options Options
	DryRun  bool

	files []*File
	// byName has its names in lower case.
	byName map[string]*File
	// unpacked and loaded count bytes against MaxUnpacked.
	unpacked, loaded int64
	taken            int
	// recognised names the format of each step.
	recognised map[model.MessageID]bool
	// hasDocuments holds the id of each Folder that gave a document.
	hasDocuments map[string]bool
	sync         bool
	steps        []step
	report       Report
	progress     func(Progress)
	// unreadable is the error of the first file that was left out for one.
	unreadable error
}

type step struct {
	file  string
	write Write
	// agentData is set for a step that can be stored in slices.
	agentData bool
	separable bool
}

// Find returns the file of that name, in any letter case, or nil if there is none or it is taken.
func (j *Job) Find(name string) *File {
	file := j.byName[strings.ToLower(name)]
	if file != nil && !file.taken {
		return file
	}
	return nil
}

// Under returns the free files in a folder or zip, at any depth. The top folder is ".".
func (j *Job) Under(folder string) (files []*File) {
	prefix := strings.ToLower(strings.TrimPrefix(folder+"/", "./"))
	first, _ := slices.BinarySearchFunc(j.files, prefix,
		func(f *File, name string) int { return strings.Compare(f.key, name) })
	for _, file := range j.files[first:] {
		if !strings.HasPrefix(file.key, prefix) {
			break
		}
		if !file.taken {
			files = append(files, file)
		}
	}
	return files
}

// Take keeps a file from other formats. The format that takes it must account for it in the report.
func (j *Job) Take(file *File) {
	if !file.taken {
		file.taken = true
		j.taken++
		j.tell(Reading, j.taken, len(j.files))
	}
}

// Skip takes a file and reports why it is not imported.
func (j *Job) Skip(file *File, reason model.Phrase) {
	j.Take(file)
	j.report.add(Change{File: file.Name, Kind: "file", Name: file.Name, Action: Skipped, Phrase: reason})
}

func (j *Job) tell(stage Stage, done, total int) {
	if j.progress != nil {
		j.progress(Progress{stage, done, total})
	}
}

func (j *Job) read(ctx context.Context) error {
	j.recognised = map[model.MessageID]bool{}
	j.hasDocuments = map[string]bool{}
	for _, format := range formats {
		for _, file := range j.files {
			err := j.offer(ctx, format, file)
			if err != nil && (format.Separable || !file.taken) {
				err = j.leaveOut(file, err)
			} else {
				err = blame(file.Name, err)
			}
			if err != nil {
				return err
			}
		}
	}
	for _, file := range j.files {
		if file.taken {
			continue
		}
		damage := file.damage()
		if damage == nil {
			j.Skip(file, file.whyUnknown())
		} else if err := j.leaveOut(file, damage); err != nil {
			return err
		}
	}
	if len(j.steps) == 0 && !j.sync { // A sync has its own reason to refuse.
		return j.nothingToImport()
	}
	return j.checkOptionsUsed()
}

func (j *Job) checkOptionsUsed() error {
	o := j.Options.OpenAPI
	hasOpenAPI := j.recognised[openAPIFormat.Name.ID]
	chosen := o.BaseURL != "" || o.Prefix != "" || o.Overwrite || o.Rename || o.Timeout != 0 ||
		len(o.Include)+len(o.Exclude)+len(o.Headers)+len(o.Credentials) > 0
	switch {
	case chosen && !hasOpenAPI:
		return model.Invalid("openapi", "imports.openapi_unused",
			"options were given, but none of the files is an OpenAPI document")
	case j.Options.Server != "" && !hasOpenAPI && !j.recognised[mcpServersFormat.Name.ID]:
		return model.Invalid("server", "imports.server_unused",
			"applies only to an OpenAPI document or a client's mcpServers, and none of the files is one")
	}
	return nil
}

func (j *Job) offer(ctx context.Context, format Format, file *File) error {
	if err := ctx.Err(); err != nil || file.taken {
		return err
	}
	if !format.Recognise(j, file) {
		return file.failure
	}
	if !j.Caller.Scopes.Allow(format.Scope) {
		return model.Errorf(model.PermissionDenied, "imports.needs_scope",
			"importing %s needs the %s scope", format.Name, format.Scope)
	}
	j.Take(file)
	j.recognised[format.Name.ID] = true
	write, err := format.Read(ctx, j, file)
	if write != nil && err == nil {
		j.steps = append(j.steps, step{file.Name, write, format.Scope == model.WebWrite, format.Separable})
	}
	return err
}

func (j *Job) nothingToImport() error {
	if j.unreadable != nil {
		return j.unreadable
	}
	names := formats[0].Name
	for i, format := range formats[1:] {
		if format.Name.ID != formats[i].Name.ID {
			names = model.Phrasef("imports.list", "%s, %s", names, format.Name)
		}
	}
	found := model.Phrasef("imports.empty", "there are no files")
	if len(j.report.Changes) > 0 {
		first := j.report.Changes[0]
		found = inFile(first.Name, first.Phrase)
	}
	return model.Errorf(model.InvalidInput, "imports.nothing", "nothing to import (%s). Catflap reads %s", found, names)
}

func (w *Writer) run(steps []step) error {
	for i, step := range steps {
		if err := w.pause(); err != nil {
			return err
		}
		w.file = step.file
		var err error
		if step.agentData {
			err = step.write(w)
		} else {
			err = w.inLast(step.write)
		}
		if model.CodeOf(err) == model.InternalError {
			// Never shown: an internal error goes only to the log.
			return fmt.Errorf("%s: %w", step.file, err)
		}
		if err != nil {
			return blame(step.file, err)
		}
		w.tell(Writing, i+1, len(steps))
	}
	return nil
}

// finish runs the import's last or only transaction, and returns the subject of its audit entry.
func (w *Writer) finish(tx *db.Tx, steps []step) (subject string, err error) {
	w.Tx = tx
	if err := w.run(steps); err != nil {
		return "", err
	}
	if w.sync {
		if err := w.removeGone(); err != nil {
			return "", err
		}
	}
	if !w.report.changesAnything() {
		return op.Unchanged, nil
	}
	if w.report.Differences, err = apply.Differences(tx); err != nil {
		return "", err
	}
	subject = fmt.Sprintf("%d created, %d changed", w.report.Created, w.report.Changed)
	if w.report.Removed > 0 {
		subject += fmt.Sprintf(", %d removed", w.report.Removed)
	}
	return subject + ", from " + w.origin(), nil
}

func (j *Job) origin() string {
	if len(j.steps) == 1 {
		return j.steps[0].file
	}
	return fmt.Sprintf("%s and %d more", j.steps[0].file, len(j.steps)-1)
}
