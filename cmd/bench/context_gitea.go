package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/tidwall/gjson"
)

// Offline mode and the disabled update check keep Gitea from calling any other host.
const giteaSettings = `RUN_USER = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]s
ROOT_URL = http://127.0.0.1:%[2]s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
`

// gitea is a running Gitea. Its first failed request is kept in err, and makes the later ones do nothing.
type gitea struct {
	url, token string
	err        error
}

func (l *lab) startGitea(program string) (*gitea, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	runner, err := user.Current()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(l.dir, "gitea")
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(address) // A listener gave it.
	settings := filepath.Join(dir, "app.ini")
	if err := os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, runner.Username, port), 0o600); err != nil {
		return nil, err
	}
	command := func(words string) *exec.Cmd {
		cmd := l.command(program, append(strings.Fields(words), "--work-path", dir, "--config", settings)...)
		cmd.Env = append(cmd.Env, "HOME="+dir)
		return cmd
	}
	if err := finish(command("migrate")); err != nil {
		return nil, err
	}
	created, err := command("admin user create --admin --username acme --email acme@example.com " +
		"--password a-bench-password-1 --access-token --access-token-scopes all").Output()
	if err != nil {
		return nil, fmt.Errorf("creating Gitea's user: %w", err)
	}
	_, token, _ := strings.Cut(string(created), "Access token was successfully created... ")
	token, _, _ = strings.Cut(token, "\n")
	_, err = l.start(command("web"), address)
	return &gitea{url: "http://" + address, token: token}, err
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
