package meaning_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

var listening = regexp.MustCompile(`listening on (http://\S+)`)

// startLlama serves a real embedding model until the test ends, and returns its base URL.
func startLlama(t *testing.T) string {
	program, err := exec.LookPath("llama-server")
	apptest.Need(t, "llama.cpp's llama-server", err)
	file := os.Getenv("CATFLAP_EMBEDDING_GGUF")
	_, err = os.Stat(file)
	apptest.Need(t, "a model for English and Chinese, named by CATFLAP_EMBEDDING_GGUF", err)

	// Its threads spin while they wait for each other, so more than one is slower beside other tests.
	server := exec.CommandContext(t.Context(), program, "--model", file, "--embeddings", "--threads", "1",
		"--host", "127.0.0.1", "--port", "0")
	output, err := server.StderrPipe()
	apptest.Check(t, err)
	apptest.Check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // The test's context has killed it by then.

	var log strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(output, &log)); lines.Scan(); {
		address := listening.FindStringSubmatch(lines.Text())
		if address != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return address[1] + "/v1"
		}
	}
	t.Fatalf("llama-server did not start:\n%s", &log)
	return ""
}
