package op

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

const (
	maxLoggedName    = 128
	maxLoggedMessage = 300
	maxLoggedBody    = 16 << 10
)

var secretName = regexp.MustCompile(
	`(?i)secret|passw|pwd$|credential|authorization|cookie|signature|^sig$|^auth$|token$|` +
		`(api|access|auth|app|private|subscription)[-_]?keys?$`)

// LooksSecret reports whether a field, header or query parameter is named like a secret.
func LooksSecret(name string) bool { return secretName.MatchString(name) }

// ParameterLooksSecret is LooksSecret for a URL's query, where a bare "key" is one too.
func ParameterLooksSecret(name string) bool {
	return LooksSecret(name) || strings.EqualFold(name, "key")
}

// loggedMessage is what the call log keeps of a failure. Later lines quote a backend's reply,
// which is a body, and so is kept only where the server opts in.
func loggedMessage(failure *model.Error, keepBodies bool) string {
	summary, body, quoted := strings.Cut(failure.Message, "\n")
	summary = shorten(summary, maxLoggedMessage)
	if quoted && keepBodies {
		return summary + "\n" + shorten(maskedText(body), maxLoggedBody)
	}
	return summary
}

func maskedBody(body jsontext.Value) string { return shorten(maskedText(string(body)), maxLoggedBody) }

// maskedText masks the secrets in text that is JSON, also where a string holds JSON in turn,
// as the text of a result does. Other text is returned as it is.
func maskedText(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed == "" || (trimmed[0] != '{' && trimmed[0] != '[') {
		return text
	}
	var masked strings.Builder
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	encoder := jsontext.NewEncoder(&masked, jsontext.AllowDuplicateNames(true))
	// hiddenBelow is the depth of the member whose whole value is being masked, or 0.
	hiddenBelow, sawSecret := 0, false
	for masked.Len() <= maxLoggedBody {
		token, err := decoder.ReadToken()
		if err != nil && sawSecret { // A long reply is quoted cut short, and so is no longer JSON.
			return model.Masked
		} else if err != nil {
			return text
		}
		depth := decoder.StackDepth()
		container, count := decoder.StackIndex(depth)
		switch kind := token.Kind(); {
		case kind == '"' && container == '{' && count%2 == 1:
			if hiddenBelow == 0 || depth <= hiddenBelow {
				hiddenBelow = 0
				if holdsSecrets(token.String()) {
					hiddenBelow, sawSecret = depth, true
				}
			}
		case hiddenBelow != 0 && depth >= hiddenBelow && (kind == '"' || kind == '0'):
			token = jsontext.String(model.Masked)
		case kind == '"':
			inner := maskedText(token.String())
			token, sawSecret = jsontext.String(inner), sawSecret || strings.Contains(inner, model.Masked)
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

func holdsSecrets(name string) bool {
	return LooksSecret(name) || slices.Contains([]string{"additionHeaders", "headers", "env", "command", "url", "base_url"}, name)
}

// shorten cuts text to about limit bytes, on a character boundary.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
