package op

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/secret"
)

const (
	maxLoggedName    = 128
	maxLoggedMessage = 300
	maxLoggedBody    = 16 << 10
)

var smallNumber = regexp.MustCompile(`^\d{1,3}$`)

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

// loggedReason is the first line of a failure as a phrase, or nil if it cannot be translated. Its
// parameters keep only text that is in the logged English line too, and so never a quoted body.
func loggedReason(failure *model.Error) *model.Phrase {
	phrase := failure.Translatable()
	if phrase.ID == "" || phrase.Text != failure.Message {
		return nil
	}
	summary, _, quotesBody := strings.Cut(failure.Message, "\n")
	incomplete := false
	logged := phrase.Rewrite(func(text string) string {
		text = firstLine(text)
		// The English may spell a limit otherwise, as it does in a name's pattern.
		if !quotesBody && smallNumber.MatchString(text) {
			return text
		}
		at := strings.Index(summary, text)
		if at < 0 {
			// The English may have it as %q writes it.
			quoted := strconv.Quote(text)
			text = quoted[1 : len(quoted)-1]
			at = strings.Index(summary, text)
		}
		switch {
		case at < 0:
			incomplete = !quotesBody // The English has cut it, and we cannot do the same.
			return ""
		case at > maxLoggedMessage:
			return ""
		case len(summary) > maxLoggedMessage:
			text = shorten(text, maxLoggedMessage-at)
		}
		return strings.ToValidUTF8(text, "\uFFFD")
	})
	if incomplete {
		return nil
	}
	return &logged
}

// toolErrorReason quotes the first line of a result that its tool marked as an error, as a JSON-RPC
// error's message is quoted. The rest is a body.
func toolErrorReason(result Result) model.Phrase {
	var said string
	relayed, ok := result.(RelayedResult)
	if ok {
		said = strings.TrimSpace(gjson.GetBytes(relayed.Body(), `content.#(type=="text").text`).String())
	}
	if ok && said == "" {
		said = gjson.GetBytes(relayed.Body(), "structuredContent").Raw
	}
	if said == "" {
		return model.Phrasef("op.tool_error_unexplained", "the tool reported an error, and gave no reason")
	}
	// Masking comes first, so that the cut leaves no half of a secret. It also puts JSON on one line.
	said = shorten(firstLine(maskedBody(jsontext.Value(said))), maxLoggedMessage)
	said = strings.ToValidUTF8(strings.ReplaceAll(said, "\x00", ""), "\uFFFD")
	return model.Phrasef("op.tool_error", "the tool reported an error: %s", said)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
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
