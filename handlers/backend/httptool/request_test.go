package httptool

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

type places = map[string]model.Placement

func TestArgumentsReachTheirPlaces(t *testing.T) {
	const ids = `{"a":2005000002,"b":9007199254740993}`
	for name, c := range map[string]struct {
		rule                    model.RouteRule
		arguments, target, body string
		headers                 map[string]string
	}{
		"ids in path and body": {
			rule: model.RouteRule{URL: "/{{a}}/{{b}}", Method: "post"}, arguments: ids,
			target: "/2005000002/9007199254740993", body: ids, headers: map[string]string{"Content-Type": "application/json"},
		},
		"ids in query": {rule: model.RouteRule{URL: "/q"}, arguments: ids, target: "/q?a=2005000002&b=9007199254740993"},
		"ids in header and cookie": {
			rule:      model.RouteRule{URL: "/", Arguments: places{"a": {In: model.InCookie}, "b": {In: model.InHeader, Name: "X-Id"}}},
			arguments: ids, target: "/", headers: map[string]string{"X-Id": "9007199254740993", "Cookie": "a=2005000002"},
		},
		"exponents": {rule: model.RouteRule{URL: "/"}, arguments: `{"a":2.005000002e9,"b":15e-4}`, target: "/?a=2005000002&b=0.0015"},
		"JSON body": {
			rule:      model.RouteRule{URL: "", Method: "PUT", ConvertType: model.ConvertCustom},
			arguments: `{"cols":["email"],"title":"a\"b"}`, target: "/", body: `{"cols":["email"],"title":"a\"b"}`,
		},
		"no arguments, POST": {rule: model.RouteRule{URL: "/", Method: "POST"}, target: "/", body: "{}"},
		"no arguments, GET":  {rule: model.RouteRule{URL: "/", ConvertType: model.ConvertNone}, target: "/", headers: map[string]string{"Content-Type": ""}},
		"escaped in path": {
			rule:      model.RouteRule{URL: "/records/{{ id }}/detail", Arguments: places{"id": {In: model.InPath}}},
			arguments: `{"id":"a/b?x=1"}`, target: "/records/a%2Fb%3Fx%3D1/detail",
		},
		"array, false, null and object in query": {
			rule: model.RouteRule{URL: "/"}, arguments: `{"ids":["a","b"],"flag":false,"none":null,"o":{"k": 1}}`,
			target: "/?ids=a&ids=b&flag=false&o=%7B%22k%22%3A1%7D",
		},
		"query of the URL": {
			rule:      model.RouteRule{URL: "/搜 索?v=1&q=name:{{q}}&ids={{ids}}&gone={{gone}}&also=x{{gone}}#top"},
			arguments: `{"q":"a&b c","ids":[1,2]}`, target: "/%E6%90%9C%20%E7%B4%A2?v=1&q=name:a%26b%20c&ids=1&ids=2",
		},
		"URL argument is still sent": {rule: model.RouteRule{URL: "/u/{{id}}"}, arguments: `{"id":7}`, target: "/u/7?id=7"},
		"form": {
			rule: model.RouteRule{URL: "/", Method: "POST", ConvertType: model.ConvertForm}, arguments: `{"a":"猫&=","b":[1,2]}`,
			target: "/", body: "a=%E7%8C%AB%26%3D&b=1&b=2", headers: map[string]string{"Content-Type": "application/x-www-form-urlencoded"},
		},
		"one name in two places": {
			rule:      model.RouteRule{URL: "/users/{{id}}", Method: "PUT", Arguments: places{"path_id": {In: model.InPath, Name: "id"}}},
			arguments: `{"id":2,"path_id":1,"z":null}`, target: "/users/1", body: `{"id":2,"z":null}`,
		},
		"whole body": {
			rule:      model.RouteRule{URL: "/", Method: "POST", Arguments: places{"items": {In: model.AsBody}, "dry": {In: model.InQuery}}},
			arguments: `{"items":[1,{"a":2}],"dry":true}`, target: "/?dry=true", body: `[1,{"a":2}]`,
		},
		"the route's headers win": {
			rule: model.RouteRule{
				URL: "/", Method: "POST", Arguments: places{"t": {In: model.InHeader, Name: "X-Tenant"}},
				AdditionHeaders: map[string]string{"x-tenant": "ours", "content-type": "application/vnd.api+json"},
			},
			arguments: `{"t":"theirs"}`, target: "/", body: "{}",
			headers: map[string]string{"X-Tenant": "ours", "Content-Type": "application/vnd.api+json", "User-Agent": "catflap/test"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			url, requests := recorder(t)
			c.rule.URL = url + c.rule.URL
			if _, err := run(t.Context(), newTool(t, newClient(t), c.rule), op.Call{Arguments: jsontext.Value(c.arguments)}); err != nil {
				t.Fatal(err)
			}
			got := <-requests
			if got.RequestURI != c.target || got.body != c.body {
				t.Errorf("got %s %q, want %s %q", got.RequestURI, got.body, c.target, c.body)
			}
			for name, want := range c.headers {
				if value := strings.Join(got.Header[name], "|"); value != want {
					t.Errorf("%s is %q, want %q", name, value, want)
				}
			}
		})
	}
}

func TestBadArgumentsAreRefusedBeforeSending(t *testing.T) {
	url, requests := recorder(t)
	tool := newTool(t, newClient(t), model.RouteRule{
		URL:       url + "/records/{{id}}/detail?tenant=ours",
		Arguments: places{"note": {In: model.InHeader}, "size": {In: model.InQuery, Name: "n"}},
	})
	for arguments, field := range map[string]string{
		`{}`: "id", `{"id":null}`: "id", `{"id":""}`: "id", `{"id":[]}`: "id", `{"id":"."}`: "id", `{"id":".."}`: "id",
		`{"id":"../x"}`: "id", `{"id":"a\\..\\b"}`: "id", `{"id":"..;x"}`: "id",
		`{"id":1,"flag":"true"}`: "flag", `{"id":1,"note":"a\r\nb"}`: "note", `{"id":1,"tenant":"x"}`: "tenant", `{"id":1,"n":5}`: "n",
	} {
		_, err := run(t.Context(), tool, op.Call{Arguments: jsontext.Value(arguments)})
		if model.CodeOf(err) != model.InvalidInput || op.Coded(err).Field != field || len(requests) > 0 {
			t.Errorf("%s: got %v and %d requests, want %s refused", arguments, err, len(requests), field)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	url, requests := recorder(t)
	tool := newTool(t, newClient(t), model.RouteRule{URL: url + "/a/x{{v}}/b", Method: "POST", ConvertType: model.ConvertURL})
	alphabet, random := []rune("ab /\\?#&=%+;:@{}\"'\r\n\x00猫😀"), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		runes := make([]rune, 1+random.IntN(8))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		value := string(runes)
		arguments, _ := json.Marshal(map[string]string{"v": value})
		if _, err := run(t.Context(), tool, op.Call{Arguments: arguments}); err != nil {
			t.Fatalf("%q: %v", value, err)
		}
		got := <-requests
		if got.URL.Path != "/a/x"+value+"/b" || strings.Count(got.RequestURI, "/") != 3 || got.URL.Query().Get("v") != value {
			t.Fatalf("%q arrived as %s", value, got.RequestURI)
		}
	}
}

func TestOnlyListedHeadersAreForwarded(t *testing.T) {
	url, requests := recorder(t)
	sent := http.Header{"Authorization": {"Bearer k"}, "Cookie": {"s=1"}, "X-User": {"a", "b"}, "Traceparent": {"00-1-2-01"}}
	for listed, want := range map[string]string{
		"X-Other":       "[] [] [] [00-1-2-01]",
		"x-user":        "[] [] [a b] [00-1-2-01]",
		"authorization": "[Bearer k] [] [] [00-1-2-01]",
		"Cookie":        "[] [s=1] [] [00-1-2-01]",
	} {
		tool := newTool(t, newClient(t), model.RouteRule{URL: url, ForwardHeaders: []string{listed}})
		if _, err := run(t.Context(), tool, op.Call{Header: sent}); err != nil {
			t.Fatal(err)
		}
		h := (<-requests).Header
		if got := fmt.Sprint(h["Authorization"], h["Cookie"], h["X-User"], h["Traceparent"]); got != want {
			t.Errorf("listing %s: got %s, want %s", listed, got, want)
		}
	}
}

func TestSecretsAreSentButNeverShown(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "SECRET/1" || r.FormValue("key") != "SECRET 3" || r.Header.Get("X-Token") != "Bearer SECRET4" {
			t.Errorf("the secrets did not arrive: %s %v", r.RequestURI, r.Header)
		}
		http.Error(w, fmt.Sprint(`bad token SECRET4 or SECRET\/1 in `, r.RequestURI, r.Form, r.Header), http.StatusUnauthorized)
	})
	tool := newTool(t, newClient(t), model.RouteRule{
		URL:             strings.Replace(server.URL, "//", "//bot:SECRET%2F1@", 1) + "/hook/SECRET2?key=SECRET%203",
		URLSecrets:      []string{"SECRET%2F1", "SECRET2", "SECRET%203"},
		AdditionHeaders: map[string]string{"X-Token": "Bearer SECRET4", "X-V": "2"},
	})
	var sent op.SentRequest
	_, err := run(t.Context(), tool, op.Call{Arguments: jsontext.Value(`{"q":1}`), Sent: &sent})
	wantFailure(t, err, model.BackendError, "the backend answered 401 Unauthorized\nbad token ********")
	if shown := fmt.Sprint(err, sent); strings.Contains(shown, "SECRET") || strings.Contains(shown, "Basic ") {
		t.Errorf("a secret shows in %s", shown)
	}
	if sent.URL != server.URL+"/hook/********?key=********&q=1" || sent.Status != 401 || sent.Header.Get("X-V") != model.Masked {
		t.Errorf("sent is %+v", sent)
	}
}
