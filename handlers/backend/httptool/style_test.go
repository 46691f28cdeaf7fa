package httptool

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

func sendTo(t *testing.T, rule model.RouteRule, arguments string) (received, error) {
	t.Helper()
	url, requests := recorder(t)
	rule.URL = url + rule.URL
	if _, err := run(t.Context(), newTool(t, newClient(t), rule), op.Call{Arguments: jsontext.Value(arguments)}); err != nil {
		return received{}, err
	}
	return <-requests, nil
}

func TestStyles(t *testing.T) {
	values := [3]string{`"a,b"`, `["a",2]`, `{"x":1,"y":"é"}`}
	for placement, want := range map[model.Placement][3]string{
		{In: model.InPath, Style: model.StyleSimple}:                {"/a%2Cb", "/a,2", "/x,1,y,%C3%A9"},
		{In: model.InPath, Style: model.StyleSimple, Explode: true}: {"/a%2Cb", "/a,2", "/x=1,y=%C3%A9"},
		{In: model.InPath, Style: model.StyleLabel}:                 {"/.a%2Cb", "/.a,2", "/.x,1,y,%C3%A9"},
		{In: model.InPath, Style: model.StyleLabel, Explode: true}:  {"/.a%2Cb", "/.a.2", "/.x=1.y=%C3%A9"},
		{In: model.InPath, Style: model.StyleMatrix}:                {"/;v=a%2Cb", "/;v=a,2", "/;v=x,1,y,%C3%A9"},
		{In: model.InPath, Style: model.StyleMatrix, Explode: true}: {"/;v=a%2Cb", "/;v=a;v=2", "/;x=1;y=%C3%A9"},
		{In: model.InQuery, Style: model.StyleForm}:                 {"/?v=a%2Cb", "/?v=a,2", "/?v=x,1,y,%C3%A9"},
		{In: model.InQuery, Style: model.StyleForm, Explode: true}:  {"/?v=a%2Cb", "/?v=a&v=2", "/?x=1&y=%C3%A9"},
		{In: model.InQuery, Style: model.StyleSpaces}:               {"/?v=a%2Cb", "/?v=a%202", "/?v=x%201%20y%20%C3%A9"},
		{In: model.InQuery, Style: model.StylePipes}:                {"/?v=a%2Cb", "/?v=a%7C2", "/?v=x%7C1%7Cy%7C%C3%A9"},
		{In: model.InQuery, Style: model.StyleDeep}:                 {"/?v=a%2Cb", "/?v%5B0%5D=a&v%5B1%5D=2", "/?v%5Bx%5D=1&v%5By%5D=%C3%A9"},
		{In: model.InHeader, Style: model.StyleSimple}:              {"/a,b", "/a,2", "/x,1,y,é"},
		{In: model.InHeader, Style: model.StyleJSON}:                {`/"a,b"`, `/["a",2]`, `/{"x":1,"y":"é"}`},
		{In: model.InCookie, Style: model.StyleForm}:                {"/v=a%2Cb", "/v=a,2", "/v=x,1,y,%C3%A9"},
	} {
		rule := model.RouteRule{URL: "/", Arguments: places{"v": placement}}
		if placement.In == model.InPath {
			rule.URL = "/{{v}}"
		}
		for i, value := range values {
			sent, err := sendTo(t, rule, `{"v":`+value+`}`)
			if err != nil {
				t.Fatal(err)
			}
			if got := sent.RequestURI + sent.Header.Get("V") + sent.Header.Get("Cookie"); got != want[i] {
				t.Errorf("%+v sent %s as %s, want %s", placement, value, got, want[i])
			}
		}
	}
}

func TestAStyleOpensNoWayRoundTheRoute(t *testing.T) {
	exploded := model.RouteRule{URL: "/?tenant=ours", Arguments: places{"v": {In: model.InQuery, Style: model.StyleForm, Explode: true}}}
	_, err := sendTo(t, exploded, `{"v":{"tenant":"theirs"}}`)
	wantFailure(t, err, model.InvalidInput, "v.tenant → is already set")
	if sent, err := sendTo(t, exploded, `{"v":{"a":{"b":[1,2]}}}`); err != nil || sent.RequestURI != "/?tenant=ours&a.b=1&a.b=2" {
		t.Errorf("a nested object gave %v, %v", sent, err)
	}
	_, err = sendTo(t, model.RouteRule{URL: "/a/{{v}}", Arguments: places{"v": {In: model.InPath, Style: model.StyleLabel}}}, `{"v":"."}`)
	wantFailure(t, err, model.InvalidInput, "hold .. as a step")
	err = CheckRoute(&model.RouteRule{URL: "http://a.example", Arguments: places{"v": {In: model.InHeader, Style: model.StyleMatrix}}})
	wantFailure(t, err, model.InvalidInput, "matrix does not apply in the header")
}

func TestMultipartAndRawBodies(t *testing.T) {
	rule := model.RouteRule{URL: "/", Method: "POST", ConvertType: model.ConvertMultipart, Arguments: places{"files": {In: model.InBody, Style: model.StyleFile}}}
	sent, err := sendTo(t, rule, `{"files":["AAH/","data:text/csv;name=猫%0D%0A.csv;base64,YSxi"],"tags":[1,2],"meta":{"a": 1}}`)
	if err != nil {
		t.Fatal(err)
	}
	sent.Body = io.NopCloser(strings.NewReader(sent.body))
	parts, _ := sent.MultipartReader()
	var got []string
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		content, _ := io.ReadAll(part)
		got = append(got, fmt.Sprintf("%s|%s|%s|%q", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), content))
	}
	want := `files|files|application/octet-stream|"\x00\x01\xff" files|猫%0D%0A.csv|text/csv|"a,b" tags|||"1" tags|||"2" meta||application/json|"{\"a\":1}"`
	if strings.Join(got, " ") != want {
		t.Errorf("the parts are %s", got)
	}
	for arguments, phrase := range map[string]string{`{"files":"not Base64"}`: "in Base64", `{"files":"data:;name=../x;base64,YQ=="}`: "without a folder"} {
		_, err = sendTo(t, rule, arguments)
		wantFailure(t, err, model.InvalidInput, phrase)
	}
	sent, err = sendTo(t, model.RouteRule{URL: "/", Method: "PUT", ContentType: "application/xml", Arguments: places{"v": {In: model.AsBody}}}, `{"v":"<a b=\"c\"/>"}`)
	if err != nil || sent.body != `<a b="c"/>` || sent.Header.Get("Content-Type") != "application/xml" {
		t.Errorf("XML was sent as %v, %v", sent, err)
	}
}

func TestOAuthTokensAreSharedRenewedAndHidden(t *testing.T) {
	var issued atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token" && r.PostFormValue("client_secret") == "right secret":
			fmt.Fprintf(w, `{"access_token":"token-%d","expires_in":"3600"}`, issued.Add(1))
		case r.URL.Path == "/token":
			http.Error(w, "no client has "+r.PostFormValue("client_secret"), http.StatusUnauthorized)
		case r.URL.Path == "/revoked":
			http.Error(w, "revoked: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		default:
			fmt.Fprint(w, strings.ToUpper(r.Header.Get("Authorization"))) // As it is, it would be masked.
		}
	})
	client := newClient(t)
	tool := func(path, secret string) op.Tool {
		return newTool(t, client, model.RouteRule{URL: server.URL + path, OAuth: &model.OAuth{TokenURL: server.URL + "/token", ClientID: "id", ClientSecret: secret}})
	}
	wantToken := func(tool op.Tool, token string) {
		if got, err := run(t.Context(), tool, op.Call{}); got != textResult(`"BEARER `+strings.ToUpper(token)+`"`) {
			t.Errorf("got %s, %v; want %s", got, err, token)
		}
	}
	first, second := tool("/", "right secret"), tool("/", "right secret")
	var calls sync.WaitGroup
	for _, each := range []op.Tool{first, second, first, second} {
		calls.Go(func() { wantToken(each, "token-1") })
	}
	calls.Wait()
	_, err := run(t.Context(), tool("/revoked", "right secret"), op.Call{})
	wantFailure(t, err, model.BackendError, "revoked: Bearer "+model.Masked)
	wantToken(first, "token-2")
	_, err = run(t.Context(), tool("/", "wrong secret"), op.Call{})
	wantFailure(t, err, model.BackendError, "no client has "+model.Masked)
}
