package httptool

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

type canned struct {
	status                    int
	contentType, coding, body string
}

func (c canned) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if w.Header()["Content-Type"] = nil; c.contentType != "" {
		w.Header().Set("Content-Type", c.contentType)
	}
	if c.coding != "" {
		w.Header().Set("Content-Encoding", c.coding)
	}
	w.WriteHeader(c.status)
	_, _ = w.Write([]byte(c.body))
}

func gzipped(text string) string { return string(fasthttp.AppendGzipBytes(nil, []byte(text))) }

func TestReplies(t *testing.T) {
	const json = "application/json"
	for want, replies := range map[string][]canned{
		textResult(`"{\"id\":9007199254740993}"`): {{200, json, "", `{"id":9007199254740993}`}, {201, "", "", `{"id":9007199254740993}`}},
		textResult(`""`): {{204, json, "", ""}, {200, "image/png", "gzip", ""}},
		textResult(`"猫"`): {
			{200, json, "gzip", gzipped("猫")},
			{200, json, "br", string(fasthttp.AppendBrotliBytes(nil, []byte("猫")))},
			{200, json, "identity", "\uFEFF猫"},
			{200, json, "", "\xff\xfe\x2b\x73"},
			{200, "text/plain; charset=utf-8", "", "\xfe\xff\x73\x2b"},
			{200, "Text/Plain; Charset=GBK", "", "\xc3\xa8"},
			{200, `application/problem+json;charset="gb2312"`, "gzip", gzipped("\xc3\xa8")},
		},
		`{"content":[{"type":"image","mimeType":"image/png","data":"iVBORw0KGgo="}],"isError":false}`: {
			{200, "image/png", "", "\x89PNG\r\n\x1a\n"}, {200, "", "", "\x89PNG\r\n\x1a\n"},
		},
		`{"content":[{"type":"audio","mimeType":"audio/mpeg","data":"AP8="}],"isError":false}`: {{200, "audio/mpeg", "", "\x00\xff"}},
		`{"content":[{"type":"resource","resource":{"uri":"catflap://reply/probe","mimeType":"application/pdf","blob":"AP8="}}],"isError":false}`: {
			{200, "application/pdf; charset=utf-8", "", "\x00\xff"},
		},
	} {
		for _, reply := range replies {
			if got, err := get(t, serve(t, reply.ServeHTTP).URL); got != want {
				t.Errorf("%+v: got %s, %v; want %s", reply, got, err, want)
			}
		}
	}
}

func TestFailedReplies(t *testing.T) {
	over := strings.Repeat("a", backend.MaxReply+1)
	for want, replies := range map[string][]canned{
		"the backend answered 422 Unprocessable Entity\nname is taken":            {{422, "text/plain", "gzip", gzipped("name is taken\n")}},
		"the backend answered 500 Internal Server Error":                          {{500, "image/png", "", "\x89PNG"}},
		"the backend answered 304 Not Modified":                                   {{304, "", "", ""}},
		"the backend answered 502 Bad Gateway\n" + over[:backend.MaxQuoted] + "…": {{502, "text/html", "", over[:1<<20]}},
		`the backend's reply could not be decompressed as "gzip"`:                 {{200, "text/plain", "gzip", "plain"}},
		tooLarge().Error(): {
			{200, "text/plain", "", over}, {200, "text/plain", "gzip", gzipped(over)},
			{200, "text/plain; charset=latin1", "", string(bytes.Repeat([]byte{0x80}, backend.MaxReply/3+1))},
		},
	} {
		for i, reply := range replies {
			if _, err := get(t, serve(t, reply.ServeHTTP).URL); model.CodeOf(err) != model.BackendError || err.Error() != want {
				t.Errorf("reply %d: got %.100v, want %.100s", i, err, want)
			}
		}
	}
}

func TestASuccessfulReplyLosesCredentialsAndNothingElse(t *testing.T) {
	const tenant = "0f8fad5b-d9cb-469f-a165"
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			fmt.Fprint(w, `{"access_token":"issued-0123456789abc"}`)
			return
		}
		h := r.Header.Get
		fmt.Fprint(w, strings.Join([]string{r.RequestURI, r.URL.Query().Get("api_key"), h("Authorization"), h("X-Api-Key"), h("X-Tenant"), h("X-Token"), h("Cookie")}, "|"))
	})
	rule := model.RouteRule{
		URL: api.URL + "/" + tenant + "?api_key=0123456789%2Fabcdefgh", Plain: []string{tenant, "X-Tenant"},
		AdditionHeaders: map[string]string{"X-Api-Key": "k-0123456789abcdef", "X-Tenant": tenant, "X-Token": "demo", "Cookie": "lang=en; sid=s-0123456789abcdef"},
		OAuth:           &model.OAuth{TokenURL: api.URL + "/token", ClientID: "id", ClientSecret: "secret"},
	}
	got, err := run(t.Context(), newTool(t, newClient(t), rule), op.Call{})
	want := textResult(`"/` + tenant + `?api_key=*|*|Bearer *|*|` + tenant + `|demo|*"`)
	if got = strings.ReplaceAll(got, model.Masked, "*"); err != nil || got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestHeadDoesNotWaitForABody(t *testing.T) {
	server := serve(t, canned{200, "text/plain", "", "unsent"}.ServeHTTP)
	tool := newTool(t, newClient(t), model.RouteRule{URL: server.URL, Method: "HEAD"})
	for range 2 {
		if got, err := run(t.Context(), tool, op.Call{}); got != textResult(`""`) {
			t.Fatal(got, err)
		}
	}
}

func TestCharsetsThatAReplyDeclaresItself(t *testing.T) {
	const gbk = "\xd6\xd0\xce\xc4"
	for _, c := range []struct{ contentType, start, rest string }{
		{"application/xml", `<?xml version="1.0" encoding="GBK"?>`, gbk},
		{"text/xml", `<?xml version='1.0' encoding='gb2312'?>`, gbk},
		{"", `<?xml version="1.0" encoding="gb18030"?>`, gbk},
		{"text/html", `<meta charset=gbk>`, gbk},
		{"text/html", `<meta http-equiv="Content-Type" content="text/html; charset=big5">`, "\xa4\xa4\xa4\xe5"},
		{"text/xml; charset=utf-8", `<?xml version="1.0" encoding="GBK"?>`, "中文"},
		{"text/xml", `<?xml version="1.0" encoding="utf-16"?>`, "中文"},
		{"application/json", `["<meta charset=gbk>`, "中文"},
		{"text/html", strings.Repeat("a", 2000), "中文"},
	} {
		for _, status := range []int{200, 400} {
			got, err := get(t, serve(t, canned{status, c.contentType, "", c.start + c.rest}.ServeHTTP).URL)
			if !strings.Contains(fmt.Sprint(got, err), "中文") {
				t.Errorf("%d %.80q: got %.200s, %.200v", status, c, got, err)
			}
		}
	}
}

func TestWhatIsNotTextComesBackAsBytes(t *testing.T) {
	for _, c := range []struct{ contentType, body, escaped string }{
		{"text/plain", "a\xffb", `a\xffb`},
		{"text/plain; charset=utf-8", "a\xffb", `a\xffb`},
		{"text/plain; charset=cp936", "\xc3\xa8", `\xc3\xa8`},
		{"text/plain; charset=gbk", "a\x81", `a\x81`},
		{"text/plain", "a\x00b\x00", `a\x00b\x00`},
		{"text/html", "<meta charset=cp936>\xd6\xd0", `<meta charset=cp936>\xd6\xd0`},
	} {
		got, err := get(t, serve(t, canned{200, c.contentType, "", c.body}.ServeHTTP).URL)
		blob := `"blob":"` + base64.StdEncoding.EncodeToString([]byte(c.body)) + `"`
		if !strings.Contains(got, undecodedNote) || !strings.Contains(got, blob) || !jsontext.Value(got).IsValid() {
			t.Errorf("%q: got %s, %v", c, got, err)
		}
		_, err = get(t, serve(t, canned{400, c.contentType, "", c.body}.ServeHTTP).URL)
		wantFailure(t, err, model.BackendError, undecodedNote+"\n"+c.escaped)
	}
}
