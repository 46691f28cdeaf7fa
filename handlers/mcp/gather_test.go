package mcp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestRepliesOfEverySizeArriveWhole(t *testing.T) {
	const key = "a-key-that-is-long-enough"
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.Path[1:])
		fmt.Fprint(w, strings.Repeat("a", size))
	}))
	defer api.Close()
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`{toolSpecs: [{name: fill, inputSchema: {properties: {size: {}}}}], servers: [{uniqueKey: sized,
  tools: [{toolName: fill, routeRule: {url: "%s/{{size}}"}}], keys: [{name: me, secret: %s}]}]}`, api.URL, key))
	for _, edge := range []int{4 << 10, 96 << 10} {
		for size := edge - 300; size < edge+100; size += 23 {
			if text, failed := app.CallTool("sized", key, "fill", fmt.Sprintf(`{"size":%d}`, size)); failed || text != strings.Repeat("a", size) {
				t.Fatalf("%d bytes came as %d: %.100s", size, len(text), text)
			}
		}
	}
}
