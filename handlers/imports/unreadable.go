package imports

import (
	"cmp"
	"slices"

	"github.com/catflap/catflap/db/model"
)

// mayLeaveOut is false for an error that is not the fault of one file, such as a limit on them all.
func (j *Job) mayLeaveOut(name string, err error) bool {
	withinLimits := j.loaded <= MaxUnpacked && j.unpacked <= MaxUnpacked && len(j.files) < MaxFiles
	return j.Options.SkipUnreadable && withinLimits && model.CodeOf(blame(name, err)) == model.InvalidInput
}

// leaveOut skips a file that cannot be read if the caller allows that, or else refuses the import.
func (j *Job) leaveOut(file *File, err error) error {
	if !j.mayLeaveOut(file.Name, err) {
		return blame(file.Name, err)
	}
	j.unreadable = cmp.Or(j.unreadable, blame(file.Name, err))
	j.Skip(file, model.Phrasef("imports.unreadable", "it cannot be read: %s", model.PhraseOf(err)))
	return nil
}

// addOrLeaveOut lists a source. Of a zip that cannot be opened in full it lists nothing.
func (j *Job) addOrLeaveOut(file *File) error {
	name := file.Name
	files, lines, taken := len(j.files), len(j.report.Changes), j.taken
	err := j.add(file, "", 0)
	if err == nil || !j.mayLeaveOut(name, err) {
		return blame(name, err)
	}
	for _, listed := range j.files[files:] {
		delete(j.byName, listed.key)
	}
	j.files = slices.Delete(j.files, files, len(j.files))
	j.report.Skipped -= len(j.report.Changes) - lines
	j.report.Changes = j.report.Changes[:lines]
	j.taken = taken
	// It stays in the list, so that a sync does not take what it held for gone.
	file.refusal = model.PhraseOf(err)
	j.files = append(j.files, file)
	j.byName[file.key] = file
	return j.leaveOut(file, err)
}
