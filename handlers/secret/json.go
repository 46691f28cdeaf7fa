package secret

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// secretHolders name the members of Catflap's own records whose values may hold secrets.
var secretHolders = []string{"additionHeaders", "headers", "env", "command", "url", "base_url"}

// MaskJSON masks the secrets in text that is JSON, also where a string holds JSON in turn,
// as the text of a result does. Other text goes through MaskText. It stops once it has written more than
// limit bytes, and the caller cuts what is over.
func MaskJSON(text string, limit int) string {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || (trimmed[0] != '{' && trimmed[0] != '[') {
		return MaskText(text[:min(len(text), 2*limit)])
	}
	var masked strings.Builder
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	encoder := jsontext.NewEncoder(&masked, jsontext.AllowDuplicateNames(true))
	// hiddenBelow is the depth of the member whose whole value is being masked, or 0.
	hiddenBelow := 0
	sawSecret := false
	for masked.Len() <= limit {
		token, err := decoder.ReadToken()
		if err != nil && sawSecret { // A long reply is quoted cut short, and so is no longer JSON.
			return model.Masked
		} else if err != nil {
			return MaskText(text[:min(len(text), 2*limit)])
		}
		depth := decoder.StackDepth()
		container, count := decoder.StackIndex(depth)
		kind := token.Kind()
		switch {
		case kind == '"' && container == '{' && count%2 == 1: // A member's name.
			if hiddenBelow == 0 || depth <= hiddenBelow {
				hiddenBelow = 0
				if IsName(token.String()) || isKeyName(token.String()) || slices.Contains(secretHolders, token.String()) {
					hiddenBelow = depth
					sawSecret = true
				}
			}
		case hiddenBelow != 0 && depth >= hiddenBelow && (kind == '"' || kind == '0'):
			token = jsontext.String(model.Masked)
		case kind == '"':
			inner := MaskJSON(token.String(), limit)
			token = jsontext.String(inner)
			sawSecret = sawSecret || HasMask(inner)
		}
		if depth < hiddenBelow {
			hiddenBelow = 0
		}
		if encoder.WriteToken(token) != nil || depth == 0 {
			break
		}
	}
	return strings.TrimSuffix(masked.String(), "\n")
}

// MaskText masks what is named or shaped like a secret in logged text. A UUID that stands alone is kept, since
// it is far more often a record's id, without which the log would say little.
func MaskText(text string) string {
	if uuid.FindString(text) == text {
		return text
	}
	marks := newMarks(text)
	marks.markText()
	masked, _ := marks.mask()
	return masked
}
