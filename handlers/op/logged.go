package op

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/secret"
)

const (
	maxLoggedName    = 128
	maxLoggedMessage = 300
	maxLoggedBody    = 16 << 10
)

// loggedMessage is what the call log keeps of a failure. Later lines quote a backend's reply,
// which is a body, and so is kept only where the server opts in.
func loggedMessage(failure *model.Error, keepBodies bool) string {
	summary, body, quoted := strings.Cut(failure.Message, "\n")
	summary = shorten(summary, maxLoggedMessage)
	if quoted && keepBodies {
		return summary + "\n" + maskedBody(jsontext.Value(body))
	}
	return summary
}

func maskedBody(body jsontext.Value) string {
	return shorten(secret.MaskJSON(string(body), maxLoggedBody), maxLoggedBody)
}

// shorten cuts text to about limit bytes, on a character boundary.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// ParameterLooksSecret is secret.IsParameter.
func ParameterLooksSecret(name string) bool { return secret.IsParameter(name) }
