package httptool

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

func TestABinaryReplyLosesItsSecrets(t *testing.T) {
	const token = "k-0123456789abcdef"
	want := base64.StdEncoding.EncodeToString([]byte("\x00\x12" + strings.Repeat("*", len(token)) + "z\xff"))
	for _, contentType := range []string{"application/x-protobuf", "image/png", "audio/wav", ""} {
		api := serve(t, canned{200, contentType, "gzip", gzipped("\x00\x12" + token + "z\xff")}.ServeHTTP)
		rule := model.RouteRule{URL: api.URL, AdditionHeaders: map[string]string{"X-Api-Key": token}}
		got, err := run(t.Context(), newTool(t, newClient(t), rule), op.Call{})
		if err != nil || !strings.Contains(got, `"`+want+`"`) {
			t.Errorf("%s: got %s, %v", contentType, got, err)
		}
	}
}
