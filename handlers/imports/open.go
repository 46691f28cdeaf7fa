package imports

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/openapi"
)

const (
	// MaxUnpacked limits what zips unpack to, and also all that one import reads.
	MaxUnpacked = 512 << 20
	// MaxFiles limits the files of one import.
	MaxFiles = 200_000
	// maxZipDepth allows a zip of CHARX cards, which are zips themselves.
	maxZipDepth = 2
)

var (
	hiddenReason = model.Phrasef("imports.hidden", "hidden")
	linkReason   = model.Phrasef("imports.link", "a link or special file, which is not followed")
)

var errTooManyFiles = model.Problemf("imports.too_many_files",
	"there are more files than the limit of %d; import them in parts", MaxFiles)

// OnDisk lists files, and everything in folders. Each is named from its path's last part on, so
// that the same folder gives the same names from wherever it is imported.
func OnDisk(paths ...string) (files []*File, err error) {
	seen := map[string]string{}
	for _, given := range paths {
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		root, err := filepath.EvalSymlinks(absolute)
		if err != nil {
			return nil, blame(given, errors.Unwrap(err))
		}
		name := filepath.Base(absolute)
		other, clash := seen[strings.ToLower(name)]
		if other == root {
			continue
		}
		if clash {
			name = strings.TrimLeft(filepath.ToSlash(absolute[len(filepath.VolumeName(absolute)):]), "/")
		}
		seen[strings.ToLower(name)] = root
		if files, err = appendTree(files, root, name, folderID(absolute)); err != nil {
			return nil, blame(given, err)
		}
	}
	return files, nil
}

func appendTree(files []*File, root, name, folder string) ([]*File, error) {
	err := filepath.WalkDir(root, func(at string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file := &File{
			Name: name + filepath.ToSlash(at[len(root):]), open: func() (io.ReadCloser, error) { return os.Open(at) },
			location: openapi.Location{Folder: filepath.Dir(at), Name: entry.Name()},
		}
		if at != root {
			file.folder = folder
			file.location = openapi.Location{Folder: root, Name: strings.TrimPrefix(filepath.ToSlash(at[len(root):]), "/")}
		}
		switch {
		case len(files) > MaxFiles:
			return errTooManyFiles
		case at != root && hidden(entry.Name()):
			file.refusal = hiddenReason
		case entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			file.refusal = linkReason
		default:
			info, err := entry.Info()
			if err != nil {
				return err
			}
			file.Size = info.Size()
		}
		files = append(files, file)
		if entry.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	return files, err
}

// hidden recognises dot-files, and the folder that macOS adds to zips.
func hidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// open lists the job's files, with each zip replaced by what it holds.
func (j *Job) open(ctx context.Context, sources []*File) error {
	j.byName = map[string]*File{}
	for _, source := range sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		file := *source // A preview and the import after it may be given the same files.
		if err := j.addOrLeaveOut(&file); err != nil {
			return err
		}
	}
	slices.SortFunc(j.files, func(a, b *File) int { return strings.Compare(a.key, b.key) })
	return nil
}

func (j *Job) add(file *File, folder string, depth int) error {
	name := path.Clean(strings.ToValidUTF8(strings.ReplaceAll(file.Name, `\`, "/"), "\uFFFD"))
	if !fs.ValidPath(name) || strings.Contains(name+"/", ":/") {
		return model.Problemf("imports.path_escapes", "the path %q leads outside its folder", file.Name)
	}
	_, inner, _ := strings.Cut(path.Join(folder, name), "/")
	if slices.ContainsFunc(strings.Split(inner, "/"), hidden) {
		file.refusal = hiddenReason
	}
	file.Name = path.Join(folder, name)
	file.job = j
	file.key = strings.ToLower(file.Name)
	if file.refusal.Text == "" && file.isZip() {
		if depth < maxZipDepth {
			return j.unzip(file, depth)
		}
		file.refusal = model.Phrasef("imports.nested_zips", "inside more zips than the limit of %d", maxZipDepth)
	}
	if len(j.files) == MaxFiles {
		return errTooManyFiles
	}
	j.files = append(j.files, file)
	j.byName[file.key] = file
	if file.refusal.Text != "" {
		j.Skip(file, file.refusal)
	}
	return file.failure
}

// zippedDocuments are zips that nobody thinks of as folders.
var zippedDocuments = []string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".jar", ".whl", ".apk"}

func (f *File) isZip() bool {
	return f.Ext() == ".zip" || f.Ext() == ".charx" ||
		bytes.HasPrefix(f.Head(), []byte("PK\x03\x04")) && !slices.Contains(zippedDocuments, f.Ext())
}

// unzip trusts the sizes that a zip declares, because reading stops at them.
func (j *Job) unzip(file *File, depth int) error {
	content, err := file.Bytes()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return model.Problemf("imports.damaged_zip", "the zip is damaged or cut short")
	}
	for _, entry := range archive.File {
		j.unpacked += int64(min(entry.UncompressedSize64, MaxUnpacked+1))
		if j.unpacked > MaxUnpacked {
			return model.Problemf("imports.zip_too_large",
				"the zip unpacks to more than the limit of %d MiB", MaxUnpacked>>20)
		}
	}
	for _, entry := range archive.File {
		const encrypted = 1
		if entry.Flags&encrypted != 0 {
			return model.Problemf("imports.zip_password", "the zip has a password; unpack it and import the folder")
		}
		if entry.Mode().IsDir() || strings.HasSuffix(entry.Name, `\`) {
			continue
		}
		inside := &File{Name: entry.Name, Size: int64(entry.UncompressedSize64), open: entry.Open, folder: file.folder}
		if !entry.Mode().IsRegular() {
			inside.refusal = linkReason
		}
		if err := j.add(inside, file.Name, depth+1); err != nil {
			return blame(entry.Name, err)
		}
	}
	return nil
}
