package db

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

const (
	maxAuditValue  = 300
	maxAuditFields = 40
	// secretsField stands for a change that the masks hide.
	secretsField = "secrets"
)

var (
	// bookkeeping is what Catflap keeps up by itself, or what the entry already says.
	bookkeeping = strings.Fields(`id namespace revision createdAt updatedAt created_at updated_at savedAt savedBy
		lastUsedAt lastSignInAt applied imported toolName group api_key`)
	// unquoted fields may hold a secret that is not masked, or are too long to help.
	unquoted = strings.Fields(`additionHeaders headers env pin plain urlSecrets inputSchema tls`)
	// wrappers add nothing to the names of their members.
	wrappers = []string{"routeRule", "override"}
)

// fieldChanges compares two states of a setting. One that did not exist is zero.
func fieldChanges(was, is settingState) (changes []model.FieldChange) {
	before, after := flatFields(was), flatFields(is)
	either := maps.Clone(before)
	maps.Copy(either, after)
	comesOrGoes := was.fields == nil || is.fields == nil
	for _, field := range slices.Sorted(maps.Keys(either)) {
		// Of a thing that comes or goes, most fields are at their defaults. A switch's false is its point.
		isDefault := either[field] == "0" || either[field] == "false" && field != "enabled" && field != "needsConfirm"
		if before[field] != after[field] && (!comesOrGoes || !isDefault) {
			changes = append(changes, quotedChange(field, before[field], after[field]))
		}
	}
	changes = changes[:min(len(changes), maxAuditFields)]
	if was.secrets != is.secrets && is.fields != nil {
		changes = append(changes, model.FieldChange{Field: secretsField})
	}
	return changes
}

func quotedChange(field, before, after string) model.FieldChange {
	outer, _, _ := strings.Cut(field, ".")
	if slices.Contains(unquoted, outer) {
		return model.FieldChange{Field: field}
	}
	// What is masked now may have stood in the clear before.
	if before != "" && masksMore(before, after) {
		before = model.Masked
	}
	before, after = model.Preview(before, maxAuditValue), model.Preview(after, maxAuditValue)
	if before == after {
		return model.FieldChange{Field: field}
	}
	return model.FieldChange{Field: field, Before: before, After: after}
}

func masksMore(before, after string) bool {
	return strings.Count(after, model.Masked) > strings.Count(before, model.Masked)
}

// flatFields names each value by its path, as in oauth.clientId.
func flatFields(state settingState) map[string]string {
	fields := map[string]string{}
	var walk func(prefix string, object gjson.Result)
	walk = func(prefix string, object gjson.Result) {
		for key, value := range object.ForEach {
			name := key.String()
			switch {
			case prefix == "" && slices.Contains(bookkeeping, name), value.Raw == "[]":
			case prefix == "" && slices.Contains(wrappers, name):
				walk("", value)
			case value.IsObject() && name != "inputSchema" && !strings.Contains(prefix, "pin."):
				walk(prefix+name+".", value)
			default:
				fields[prefix+name] = value.String()
			}
		}
	}
	object := gjson.ParseBytes(state.fields)
	if object.IsObject() {
		walk("", object)
	}
	return fields
}
