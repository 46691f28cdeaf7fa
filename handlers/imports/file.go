package imports

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/wire"

	"github.com/catflap/catflap/db/model"
)

const headSize = 1024

// File is a named file of an import. It is read only when a format asks for its content.
type File struct {
	// Name has slashes. What is inside a zip is named as if the zip were a folder.
	Name string
	Size int64
	// URL is where the file was fetched from, if it was.
	URL string

	// A file is either opened or given.
	open  func() (io.ReadCloser, error)
	given []byte
	// refusal is why the file is not to be opened at all.
	refusal model.Phrase
	// folder is the id of the Folder that it was found in, if any.
	folder string
	// location is set only by OnDisk, so that nothing uploaded or fetched can lead to a local file.
	location openapi.Location

	job   *Job
	key   string
	taken bool
	// failure is the first error in reading, which refuses the import even if a format ignores it.
	failure       error
	head, content []byte
	members       map[string]jsontext.Value
	malformed     error
}

// InMemory makes a file of some bytes.
func InMemory(name string, content []byte) *File {
	return &File{Name: name, Size: int64(len(content)), given: content}
}

// Dir is the folder or zip that holds the file.
func (f *File) Dir() string { return path.Dir(f.Name) }

// Base is the last part of the name, in lower case.
func (f *File) Base() string { return path.Base(f.key) }

// Ext is the extension with its dot, in lower case.
func (f *File) Ext() string { return path.Ext(f.key) }

// Stem is the last part of the name, without its extension.
func (f *File) Stem() string { return strings.TrimSuffix(path.Base(f.Name), path.Ext(f.Name)) }

// Head is the first KiB.
func (f *File) Head() []byte {
	if f.head == nil && f.failure == nil {
		f.head, f.failure = f.read(min(f.Size, headSize))
	}
	return f.head
}

// Bytes is the whole content, which must not be changed.
func (f *File) Bytes() ([]byte, error) {
	if f.content != nil || f.failure != nil {
		return f.content, f.failure
	}
	f.job.loaded += f.Size
	if f.job.loaded > MaxUnpacked {
		f.failure = model.Problemf("imports.too_large",
			"the files are together larger than the limit of %d MiB; import them in parts", MaxUnpacked>>20)
	} else {
		f.content, f.failure = f.read(f.Size)
	}
	return f.content, f.failure
}

// forget frees a file's content, which then no longer counts against the limit.
func (f *File) forget() {
	if f.content != nil {
		f.job.loaded -= f.Size
		f.content = nil
		f.head = nil
		clear(f.members)
	}
}

func (f *File) read(size int64) ([]byte, error) {
	if f.open == nil {
		return f.given[:size:size], nil
	}
	source, err := f.open()
	if err != nil {
		return nil, err
	}
	defer source.Close()
	content := make([]byte, size)
	if _, err = io.ReadFull(source, content); err == nil && size == f.Size {
		_, err = io.CopyN(io.Discard, source, 1) // A zip checks its sum only on reaching the end.
		if errors.Is(err, io.EOF) {
			err = nil
		}
	}
	if err != nil {
		return nil, model.Problemf("imports.damaged_file", "the file is damaged or cut short: %w", err)
	}
	return content, nil
}

// Text is the content without a byte order mark, and as UTF-8 if that mark says UTF-16.
func (f *File) Text() ([]byte, error) {
	content, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	return withoutBOM(content)
}

func withoutBOM(content []byte) ([]byte, error) {
	if len(content) > 0 && content[0] < utf8.RuneSelf { // No mark, so no need for a copy.
		return content, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text, err
}

func (f *File) namedAsJSON() bool { return f.Ext() == ".json" || f.Ext() == ".jsonl" }

func (f *File) namedAsYAML() bool { return f.Ext() == ".yaml" || f.Ext() == ".yml" }

// opensWith reports whether the first character after any white space is c.
func (f *File) opensWith(c byte) bool {
	head, _ := withoutBOM(f.Head()) // A character that the head cuts in two is of no interest.
	head = bytes.TrimSpace(head)
	return len(head) > 0 && head[0] == c
}

// Member is a top-level member of the JSON object that the file holds, or begins with if it holds
// one on each line. It is nil if there is no such member or no such object.
func (f *File) Member(name string) jsontext.Value {
	if f.members == nil {
		f.members = map[string]jsontext.Value{}
		if f.opensWith('{') || f.namedAsJSON() {
			f.malformed = f.readMembers()
		}
	}
	return f.members[name]
}

func (f *File) readMembers() error {
	text, err := f.Text()
	if err != nil {
		return err
	}
	// Python, which writes many of these files, lets half of a surrogate pair through.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true))
	for {
		if _, err := decoder.ReadToken(); err != nil {
			return loose.Describe(text, err)
		}
		if decoder.StackDepth() > wire.MaxDepth {
			return model.Problemf("imports.too_deep", "the JSON nests deeper than the limit of %d", wire.MaxDepth)
		}
		if decoder.StackDepth() == 0 {
			break
		}
	}
	maps.Insert(f.members, wire.Members(text[:decoder.InputOffset()]))
	return nil
}

// damage explains a file that no format recognised, if the reason is that it is broken.
func (f *File) damage() error {
	if f.namedAsJSON() {
		f.Member("")
		return f.malformed
	}
	return nil
}

var configurationField = regexp.MustCompile(`(?m)^(servers|toolSpecs|upstreams):`)

// whyUnknown explains a file that no format recognised, and that is not broken.
func (f *File) whyUnknown() model.Phrase {
	if f.namedAsYAML() && configurationField.Match(f.content) || f.Member("toolSpecs") != nil ||
		f.Member("servers").Kind() == '[' {
		return model.Phrasef("imports.configuration_file",
			"it looks like a configuration file, which is for catflap apply")
	}
	return model.Phrasef("imports.unknown_format", "not a kind of file that Catflap imports")
}
