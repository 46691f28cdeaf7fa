package op

import (
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func TestALoggedReasonHoldsNoMoreThanTheEnglishLine(t *testing.T) {
	long := strings.Repeat("x", 400)
	for _, test := range []struct {
		format string
		args   []any
		// want is nil where no phrase is kept.
		want []string
	}{
		{"status %d\n%s", []any{500, `{"private":1}`}, []string{"500", ""}},
		{"status %d\n%s", []any{500, "123"}, []string{"500", ""}},
		{"said %s", []any{"first\nprivate"}, []string{"first"}},
		{"said %s and %s", []any{long, "more"}, []string{long[:295] + "…", ""}},
		{"said %s", []any{"\xff"}, []string{"\uFFFD"}},
		{"said %.3s", []any{"private"}, nil},
	} {
		failure := model.Errorf(model.BackendError, "test.failure", test.format, test.args...)
		var got []string
		reason := loggedReason(failure)
		if reason != nil {
			for _, param := range reason.Params {
				got = append(got, param.Text)
			}
			if reason.Text != strings.ToValidUTF8(loggedMessage(failure, false), "\uFFFD") {
				t.Errorf("%q: the phrase reads %q", test.format, reason.Text)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.format, got, test.want)
		}
	}
}
