package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest/giteatest/giteasetup"
)

// gitea is a running Gitea. Its first failed request is kept in err, and makes the later ones do nothing.
type gitea struct {
	url, token string
	err        error
}

func (l *lab) startGitea(program string) (*gitea, error) {
	dir, err := os.MkdirTemp(l.dir, "gitea")
	if err != nil {
		return nil, err
	}
	prepared, err := giteasetup.Prepare(giteasetup.Options{
		Command: func(arguments ...string) *exec.Cmd { return l.command(program, arguments...) },
		Dir:     dir, Admin: "acme", Password: "a-bench-password-1",
	})
	if err != nil {
		return nil, err
	}
	_, err = l.start(prepared.Web, prepared.Address)
	return &gitea{url: "http://" + prepared.Address, token: prepared.Token}, err
}

func (g *gitea) request(method, path, body string) gjson.Result {
	var reply []byte
	if g.err == nil {
		reply, g.err = g.send(method, path, body)
	}
	return gjson.ParseBytes(reply)
}

func (g *gitea) send(method, path, body string) ([]byte, error) {
	request, err := http.NewRequest(method, g.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "token "+g.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s gave %s: %s", method, path, response.Status, reply)
	}
	return reply, err
}

func (g *gitea) post(path, format string, args ...any) {
	g.request(http.MethodPost, "/api/v1"+path, fmt.Sprintf(format, args...))
}

// saveDocument writes Gitea's Swagger 2 document as OpenAPI 3, the only kind that FastMCP reads.
func (g *gitea) saveDocument(file string) error {
	swagger := g.request(http.MethodGet, "/swagger.v1.json", "")
	if g.err != nil {
		return g.err
	}
	var old openapi2.T
	if err := json.Unmarshal([]byte(swagger.Raw), &old); err != nil {
		return err
	}
	mendResponses(&old)
	converted, err := openapi2conv.ToV3(&old)
	if err != nil {
		return err
	}
	document, err := json.Marshal(converted)
	if err != nil {
		return err
	}
	return os.WriteFile(file, document, 0o600)
}

// mendResponses wraps the schemas that Gitea names in place of a response, which the converter refuses.
func mendResponses(document *openapi2.T) {
	for _, path := range document.Paths {
		for _, operation := range path.Operations() {
			for _, response := range operation.Responses.Map() {
				if strings.HasPrefix(response.Ref, "#/definitions/") {
					*response = openapi2.Response{Schema: &openapi2.SchemaRef{Ref: response.Ref}}
				}
			}
		}
	}
}
