package imports

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/nekobot"
)

var nekobotFormat = Format{Name: model.Phrasef("imports.format_nekobot",
	"NekoBot data"), Scope: model.WebWrite, Recognise: isNekoBotFile, Read: readNekoBot}

// isNekoBotFile goes by place, and leaves alone another format's file that happens to have such a name.
func isNekoBotFile(_ *Job, f *File) bool {
	place, _ := nekobot.Locate(f.key)
	switch {
	case place < 0:
		return false
	case nekobot.Places[place].Content == nekobot.SessionDatabase:
		return f.Size == 0 || bytes.HasPrefix(f.Head(), []byte("SQLite format 3"))
	default:
		return !slices.ContainsFunc([]string{"openapi", "swagger", "spec", "mcpServers"},
			func(name string) bool { return f.Member(name) != nil })
	}
}

// nekobotFile is a file at one of nekobot.Places.
type nekobotFile struct {
	*File
	place  int
	folder string
}

// readNekoBot takes every NekoBot file of the import at once, because they refer to one another.
func readNekoBot(ctx context.Context, j *Job, first *File) (Write, error) {
	var files []nekobotFile
	for _, f := range append(j.Under("."), first) {
		if isNekoBotFile(j, f) {
			place, folder := nekobot.Locate(f.key)
			files = append(files, nekobotFile{f, place, folder})
		}
	}
	slices.SortFunc(files, func(a, b nekobotFile) int {
		return cmp.Or(a.place-b.place, cmp.Compare(a.preference(), b.preference()), strings.Compare(a.key, b.key))
	})
	data := &nekobot.Data{Keys: []string{j.Options.NekoBotKey}}
	read, err := j.gather(ctx, files, data)
	if err != nil {
		return nil, err
	}
	portraits, err := j.takePortraits(data.Characters)
	placeIn := map[string]int{}
	swept := map[string]bool{}
	for _, f := range files {
		// One file with such a name does not make a folder NekoBot's.
		earlier, seen := placeIn[f.folder]
		placeIn[f.folder] = f.place
		if !swept[f.folder] && (seen && earlier != f.place || isApplicationFolder(f.folder)) {
			swept[f.folder] = true
			j.skipRestOf(f.folder)
		}
	}
	if read == 0 {
		return nil, err
	}
	return (&nekobotWrite{Data: data, portraits: portraits}).write, err
}

// gather reads the files into data, and counts those that it did not leave out.
func (j *Job) gather(ctx context.Context, files []nekobotFile, data *nekobot.Data) (read int, err error) {
	var databases []*File
	for _, f := range files {
		j.Take(f.File)
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		failure := f.readInto(ctx, j, data)
		if failure != nil {
			if err := j.leaveOut(f.File, failure); err != nil {
				return 0, located{err}
			}
			data.Drop(f.Name)
			continue
		}
		read++
		if nekobot.Places[f.place].Content == nekobot.SessionDatabase {
			databases = append(databases, f.File)
		}
	}
	failure := data.Finish()
	if failure == nil {
		return read, nil
	}
	for _, database := range databases { // Only their sessions were still to be read.
		if err := j.leaveOut(database, failure); err != nil {
			return 0, located{err}
		}
		data.Drop(database.Name)
	}
	return read - len(databases), data.Finish()
}

// preference orders two copies of a file. The application keeps all but its memories in data/web.
func (f nekobotFile) preference() int {
	inWeb := path.Base(path.Dir(f.key)) == "web"
	if inWeb == (nekobot.Places[f.place].Content == nekobot.Memories) {
		return 1
	}
	return 0
}

func (f nekobotFile) readInto(ctx context.Context, j *Job, data *nekobot.Data) error {
	defer f.forget()
	place := &nekobot.Places[f.place]
	if place.Content == nekobot.SessionDatabase {
		database, err := f.Bytes()
		if err != nil || len(database) == 0 {
			return err
		}
		log, err := j.takeBytes(f.Name + "-wal")
		if err != nil {
			return err
		}
		return db.ReadNekoBotSessions(ctx, database, log,
			func(id string, session []byte) error { return data.AddSession(place, f.Name, id, session) })
	}
	key, err := j.takeBytes(path.Join(f.Dir(), nekobot.KeyFile))
	if err != nil {
		return err
	}
	if key != nil {
		data.Keys = append(data.Keys, string(key))
	}
	text, err := f.Text()
	if err != nil {
		return err
	}
	if f.malformed != nil {
		return f.malformed
	}
	return data.Read(place, f.Name, text)
}

// takeBytes takes and reads a file, if there is one of that name.
func (j *Job) takeBytes(name string) ([]byte, error) {
	f := j.Find(name)
	if f == nil {
		return nil, nil
	}
	j.Take(f)
	return f.Bytes()
}

// takePortraits finds each character's picture, by its URL, wherever the application's static folder is.
func (j *Job) takePortraits(characters []nekobot.Item[nekobot.Character]) (map[string][]byte, error) {
	uploads := map[string]*File{}
	portraits := map[string][]byte{}
	for _, f := range j.Under(".") {
		at := strings.LastIndex(f.key, "/static/")
		if at >= 0 {
			uploads[f.key[at:]] = f
		}
	}
	for i := range characters {
		c := &characters[i]
		picture := inlinePicture(c.Value.Portrait)
		f := uploads[strings.ToLower(c.Value.Portrait)]
		if f != nil {
			j.Take(f)
			var err error
			if picture, err = f.Bytes(); err != nil {
				if err := j.leaveOut(f, err); err != nil {
					return nil, located{err}
				}
			}
		}
		if isPicture(picture) {
			portraits[c.Value.ID] = picture
		} else if c.Value.Portrait != "" {
			c.Notes = model.JoinPhrases(c.Notes, model.Phrasef("imports.no_portrait",
				"its portrait %s is not among the files", model.Preview(c.Value.Portrait, 80)))
		}
	}
	return portraits, nil
}

func isApplicationFolder(folder string) bool {
	return slices.Contains([]string{"data", "saved_message", "resources"}, path.Base(folder))
}

// skipRestOf keeps the application's own prompts, logs and manuals out of the knowledge base.
// They can be thousands, so they are reported by folder.
func (j *Job) skipRestOf(folder string) {
	if isApplicationFolder(folder) && path.Dir(folder) != "." {
		folder = path.Dir(folder)
	}
	if folder == "." {
		return
	}
	var groups []string
	counts := map[string]int{}
	depth := strings.Count(folder, "/") + 3
	for _, f := range j.Under(folder) {
		parts := strings.Split(f.Name, "/")
		group := strings.Join(parts[:min(len(parts), depth)], "/")
		counts[group]++
		if counts[group] == 1 {
			groups = append(groups, group)
		}
		j.Take(f)
	}
	for _, group := range groups {
		name := group
		if counts[group] > 1 {
			name = fmt.Sprintf("%s (%d files)", group, counts[group])
		}
		j.report.add(Change{
			File: group, Kind: "file", Name: name, Action: Skipped, Phrase: model.Phrasef("imports.not_nekobot_data",
				"in NekoBot's folder, but not among its data files"),
		})
	}
}
