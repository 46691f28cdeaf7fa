package httptool

import (
	"log/slog"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/op"
)

// FuzzURLTemplate builds requests and sends none.
func FuzzURLTemplate(f *testing.F) {
	f.Add("http://api.test/users/{{v}}/posts?q=name:{{ v }}&x=1#top", "a/b?c=d&e#f")
	f.Add("https://user:pass@例え.test:8443/搜 索/.{{v}}", "%2e\r\n")
	client := backend.NewClient(backend.Options{})
	f.Cleanup(client.Close)
	info := &op.Info{Name: "probe", Schema: op.NewSchema(jsontext.Value(testSchema))}
	f.Fuzz(func(t *testing.T, template, value string) {
		tool, err := New(client, nacos.NewDirectory(client, slog.Default()), info, "", model.RouteRule{URL: template, Method: "POST"})
		if err != nil {
			return
		}
		target := func(value string) (string, bool) {
			var request fasthttp.Request
			arguments, err := json.Marshal(map[string]string{"v": value})
			built := err == nil && tool.(*httpTool).build(&request, &op.Call{Arguments: arguments}) == nil
			return string(request.Header.RequestURI()), built
		}
		plain, _ := target("x")
		got, built := target(value)
		if !built || value == "" {
			return
		}
		if got[0] != '/' || strings.ContainsFunc(got, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' }) {
			t.Fatalf("%q does not fit a request line", got)
		}
		for _, delimiter := range []string{"/", "?", "&", "="} {
			if strings.Count(got, delimiter) != strings.Count(plain, delimiter) {
				t.Fatalf("the argument changed the shape of %q to %q", plain, got)
			}
		}
		depth := func(target string) int {
			escaped, _, _ := strings.Cut(target, "?")
			decoded, _ := url.PathUnescape(strings.ReplaceAll(escaped, "%2F", "_")) // A template may hold a bare %.
			return strings.Count(path.Clean(decoded+"/end"), "/")
		}
		if depth(got) < depth(plain) {
			t.Fatalf("%q climbs out of %q", got, plain)
		}
	})
}
