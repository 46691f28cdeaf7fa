package openapi

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/yamljson"
)

// Location is where a document is on disk. Only the command line gives one: with the zero value no file is read.
type Location struct {
	// Folder holds every file that the document may refer to.
	Folder string
	// Name is the document's path inside Folder, with slashes.
	Name string
}

// part is a file that a document refers to.
type part struct {
	content gjson.Result
	err     error
}

// Parts names the files that references have led to so far, as paths inside the Location's folder.
func (d *Document) Parts() (names []string) {
	for name, p := range d.parts {
		if p.err == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// locate splits a reference that is written in the file from. The file is empty for the document itself.
func (d *Document) locate(reference, from string) (file, pointer string, local bool) {
	address, pointer, _ := strings.Cut(reference, "#")
	file = from
	if address != "" {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Scheme != "" || parsed.Host != "" || path.IsAbs(parsed.Path) || d.location.Folder == "" {
			return "", "", false
		}
		file = path.Join(path.Dir(from), parsed.Path)
	}
	if file == d.location.Name {
		file = ""
	}
	return file, pointer, true
}

// identity is the same for all the ways in which the document may spell a reference.
func (d *Document) identity(reference string) string {
	file, pointer, local := d.locate(reference, d.location.Name)
	if !local {
		return reference
	}
	return file + "#" + pointer
}

// part reads a file once, when a reference first leads to it.
func (d *Document) part(name string) (gjson.Result, error) {
	if _, known := d.parts[name]; !known {
		content, err := d.readPart(name)
		if err != nil {
			err = model.Problemf("openapi.unreadable_part",
				"$ref leads to the file %s, which cannot be read: %w", fmt.Sprintf("%.200q", name), err)
		}
		d.parts[name] = part{gjson.ParseBytes(d.rebase(content, name)), err}
	}
	return d.parts[name].content, d.parts[name].err
}

func (d *Document) readPart(name string) ([]byte, error) {
	if !fs.ValidPath(name) || strings.Contains("/"+strings.ReplaceAll(name, `\`, "/"), "/.") {
		return nil, model.Problemf("openapi.part_out_of_reach", "it is hidden, or outside the document's folder")
	}
	root, err := os.OpenRoot(d.location.Folder) // It also refuses a link that leads out.
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failure.Err
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || d.size+info.Size() > MaxSize {
		return nil, model.Problemf("openapi.part_not_plain",
			"it is not a plain file, or takes the document over the limit of %d MiB", MaxSize>>20)
	}
	d.size += info.Size()
	content, err := root.ReadFile(name)
	if err != nil {
		return nil, err
	}
	parsed, err := yamljson.Parse(content)
	if err != nil {
		return nil, err
	}
	return parsed.JSON, nil
}

var referenceMember = regexp.MustCompile(`"\$ref"\s*:\s*"(?:[^"\\]|\\.)*"`)

// rebase writes a part's references as the document would, so that a value need not remember its file.
func (d *Document) rebase(content []byte, name string) []byte {
	toFolder := strings.Repeat("../", strings.Count(d.location.Name, "/"))
	return referenceMember.ReplaceAllFunc(content, func(member []byte) []byte {
		file, pointer, local := d.locate(gjson.Get("{"+string(member)+"}", `\$ref`).Str, name)
		if !local {
			return member
		}
		if file != "" {
			file = (&url.URL{Path: toFolder + file}).String()
		}
		return []byte(`"$ref":` + quote(file+"#"+pointer))
	})
}
