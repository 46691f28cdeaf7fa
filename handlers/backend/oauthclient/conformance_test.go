package oauthclient_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

const (
	suite = "../../../cmd/catflap/testdata/clients/node_modules/@modelcontextprotocol/conformance/dist/index.js"
	// driverVariable makes this program the suite's client command, which hands its scenario to the test at that URL.
	driverVariable = "CATFLAP_TEST_DRIVER"
)

var (
	extensions = regexp.MustCompile(`^auth/(client-credentials|enterprise|dpop|wif)`)
	verdicts   = regexp.MustCompile(`(?m)^(✓|✗) (auth/\S+): .*$`)

	// refusals are the scenarios that must end in an error, and what it says.
	refusals = map[string]string{
		"auth/scope-retry-limit":        "403",
		"auth/resource-mismatch":        "for another resource",
		"auth/metadata-issuer-mismatch": "cannot be used",
		"auth/iss-supported-missing":    "does not come from the server that was asked",
		"auth/iss-wrong-issuer":         "does not come from the server that was asked",
		"auth/iss-unexpected":           "does not come from the server that was asked",
		"auth/iss-normalized":           "does not come from the server that was asked",
	}
)

func TestMain(m *testing.M) {
	driver := os.Getenv(driverVariable)
	if driver != "" {
		handOver(driver)
		return
	}
	// Catflap looks up its own public name, and these tests make such names up.
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("tests have no name server")
	}}
	os.Exit(m.Run())
}

func handOver(driver string) {
	query := url.Values{
		"name": {os.Getenv("MCP_CONFORMANCE_SCENARIO")}, "context": {os.Getenv("MCP_CONFORMANCE_CONTEXT")},
		"url": {os.Args[1]},
	}
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, driver+"?"+query.Encode(), nil)
	if err != nil {
		panic(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	_ = response.Body.Close()
}

func TestConformanceAsAClient(t *testing.T) {
	_, err := exec.LookPath("node")
	apptest.Need(t, "Node.js", err)
	_, err = os.Stat(suite)
	apptest.Need(t, "npm install in cmd/catflap/testdata/clients", err)
	local := startGateway(t, "")
	// The suite knows a client's metadata document by this address alone, and does not fetch it.
	public := startGateway(t, "https://conformance-test.local")

	// With all at once, a busy machine leaves connections idle until the suite's servers drop them.
	turns := make(chan struct{}, 4)
	driver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		name := r.FormValue("name")
		if !strings.HasPrefix(name, "auth/") || extensions.MatchString(name) {
			return
		}
		turns <- struct{}{}
		defer func() { <-turns }()
		g := local
		if name == "auth/basic-cimd" {
			g = public
		}
		err := g.use(r.Context(), r.FormValue("url"), r.FormValue("context"))
		refusal, isRefused := refusals[name]
		if isRefused != (err != nil) || !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%s ended in %v", name, err)
		}
	}))
	defer driver.Close()

	// The first run takes each scenario in the revision that suits it, and the second the older ones in the newest.
	for arguments, count := range map[string]int{"--suite all": 27, "--suite auth --spec-version 2026-07-28": 14} {
		command := exec.CommandContext(t.Context(), "node", slices.Concat(
			[]string{suite, "client", "--command", os.Args[0], "--timeout", "180000"}, strings.Fields(arguments))...)
		command.Env = append(os.Environ(), driverVariable+"="+driver.URL)
		output, _ := command.CombinedOutput() // The scenarios that were left out fail.
		passed := 0
		for _, verdict := range verdicts.FindAllStringSubmatch(string(output), -1) {
			switch {
			case extensions.MatchString(verdict[2]):
			case verdict[1] == "✓":
				passed++
			default:
				t.Error(verdict[0])
			}
		}
		if passed != count {
			t.Errorf("%s: %d scenarios passed, want %d\n%s", arguments, passed, count, output)
		}
	}
}
