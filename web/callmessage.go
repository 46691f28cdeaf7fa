package web

import (
	"context"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// callMessage is why a call failed, in the page's language. The lines after the first quote a
// backend, and stay as they are.
func callMessage(ctx context.Context, call model.Call) string {
	if call.Reason == nil {
		return call.Message
	}
	summary, _, _ := strings.Cut(Translate(ctx, *call.Reason), "\n")
	_, body, quoted := strings.Cut(call.Message, "\n")
	if quoted {
		return summary + "\n" + body
	}
	return summary
}
