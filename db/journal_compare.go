package db

import (
	"bytes"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

// settingChange is a setting that a write has created, changed or deleted.
type settingChange struct {
	name, group string
	action      model.AuditAction
	// was and is are zero where it does not exist.
	was, is settingState
	fields  []model.FieldChange
}

// changesTo compares two snapshots of the same settings.
func (s snapshot) changesTo(after snapshot) (changes []settingChange) {
	either := map[string]settingState{}
	maps.Copy(either, s.byID)
	maps.Copy(either, after.byID)
	for _, id := range slices.Sorted(maps.Keys(either)) {
		was, existed := s.byID[id]
		is, exists := after.byID[id]
		if bytes.Equal(was.fields, is.fields) && was.secrets == is.secrets {
			continue
		}
		change := settingChange{
			name: either[id].name, group: gjson.GetBytes(either[id].fields, "group").String(),
			was: was, is: is, fields: fieldChanges(was, is),
		}
		switch {
		case !existed:
			change.action = model.AuditCreated
		case !exists:
			change.action = model.AuditDeleted
		case len(change.fields) == 0:
			continue
		default:
			change.action = model.AuditChanged
		}
		changes = append(changes, change)
	}
	return changes
}
