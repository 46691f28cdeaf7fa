package imports

import (
	"context"

	"github.com/catflap/catflap/db/model"
)

// formats are tried in order, each on every file that no earlier format took. Those that take several
// files come first, and those that would take any text come last.
var formats = []Format{
	nekobotFormat,
	rnacosSpecs, rnacosServers,
	openAPIFormat,
	mcpServersFormat,
	cardFormat,
	pngCardFormat,
	bookFormat,
	chatFormat,
	knowledgeFormat,
}

// Format is one kind of file.
type Format struct {
	Name model.Phrase
	// Scope is what a caller needs to import it.
	Scope model.Scope
	// Separable is set where each file stands alone, so that one that cannot be read may be left out.
	Separable bool
	// Recognise looks at content, cheaply: see File.Head and File.Member.
	Recognise func(*Job, *File) bool
	// Read parses a file, and may take others with Job.Take. Slow work belongs here, outside the
	// transaction. An error refuses the import or the file, and is shown after the file's name.
	// There is no Write for a file that was left out with Job.Skip.
	Read func(context.Context, *Job, *File) (Write, error)
}

// Write stores what was read, and reports each thing that it stores or leaves out. It runs inside
// a transaction that may be rolled back, so it must have no other effect. See slices.go for large imports.
type Write func(*Writer) error
