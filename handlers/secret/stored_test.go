package secret

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func TestRepliesLoseSecretsAndNothingElse(t *testing.T) {
	const key = "k/9+Zq=<é>7w"
	scrubber := ForRoute(&model.RouteRule{
		URL: "https://h.test/api/v1/s3same?appid=4711&units=metric", URLSecrets: []string{"api/v1", "s3same", "4711"},
		AdditionHeaders: map[string]string{
			"X-Functions-Key": key, "Accept": "application/json", "X-Version": "2", "X-Env": "production",
			"X-Account": "123456789012", "X-Tenant": "acme-corp-42",
		},
		Plain: []string{"x-tenant"},
	})
	const same = `{"type": "application/json", "n":2, "total":4711, "env":"production", "t":"acme-corp-42", ` +
		`"big":91234567890123, "next":"/api/v1/x"}`
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for reply, want := range map[string]string{
		same:                                    same,
		"GET /s3same?appid=4711&units=metric":   "GET /*?appid=*&units=metric",
		"X-Env: production, in production":      "X-Env: *, in production",
		`{"X-Env":["production"],"appid":4711}`: `{"X-Env":["*"],"appid":"*"}`,
		`{"a": 123456789012}`:                   `{"a": "*"}`,
		`{"text":"{\"a\":123456789012}"}`:       `{"text":"{\"a\":\"*\"}"}`,
		`["k\/9\u002BZq=\u003c\u00e9\u003e7w"]`: `["*"]`,
		"k/9+Zq=&lt;é&gt;7w":                    "*",
		url.QueryEscape(url.QueryEscape(key)):   "*",
		"%2Fs3same%3F":                          "%2F*%3F",
		encode(key):                             "*",
		`{"blob":"` + encode("a "+key) + `"}`:   `{"blob":"` + encode("a "+model.Masked) + `"}`,
	} {
		got := strings.ReplaceAll(string(scrubber.ReplaceBytes([]byte(reply))), model.Masked, "*")
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, before := range []string{"", "a", "ab"} {
		got := scrubber.Replace(encode(before + key + "end"))
		if !HasMask(got) {
			t.Errorf("after %q, the key stays in %s", before, got)
		}
	}
}
