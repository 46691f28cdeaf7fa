package httptool

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

// rawRecorder takes one request, and keeps the lines of its header as they came, which net/http would respell.
func rawRecorder(t *testing.T) (url string, header chan []string) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	header = make(chan []string, 1)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		var lines []string
		for in := bufio.NewScanner(conn); in.Scan() && in.Text() != ""; {
			lines = append(lines, in.Text())
		}
		header <- lines
		fmt.Fprint(conn, "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
	}()
	return "http://" + listener.Addr().String(), header
}

// wantOnce fails unless each wanted line is the only one of its name, in any spelling.
func wantOnce(t *testing.T, lines []string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		name, _, _ := strings.Cut(strings.ToLower(want), " ")
		named := slices.DeleteFunc(slices.Clone(lines),
			func(line string) bool { return !strings.HasPrefix(strings.ToLower(line), name) })
		if !slices.Equal(named, []string{want}) {
			t.Errorf("got %q, want %q", named, want)
		}
	}
}

func TestAToolKeepsTheSpellingOfHeaders(t *testing.T) {
	url, header := rawRecorder(t)
	tool := newTool(t, newClient(t), model.RouteRule{
		URL:             url,
		AdditionHeaders: map[string]string{"appKey": "route", "accept": "text/csv", "user-agent": "mine", "via": "me"},
		ForwardHeaders:  []string{"x-userID", "APPKEY"},
		Arguments: map[string]model.Placement{
			"SOAPAction": {In: model.InHeader}, "key": {In: model.InHeader, Name: "appkey"},
		},
	})
	_, err := run(t.Context(), tool, op.Call{
		Arguments: []byte(`{"SOAPAction":"add","key":"argument"}`),
		Header:    http.Header{"X-Userid": {"7"}, "Appkey": {"caller"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	wantOnce(t, <-header,
		"appKey: route", "SOAPAction: add", "x-userID: 7", "accept: text/csv", "User-Agent: mine", "Via: me")
}

func TestStandardClientsKeepTheSpellingOfHeaders(t *testing.T) {
	client := newClient(t)
	configured := map[string]string{"appKey": "mine", "accept": "text/csv", "user-agent": "mine"}
	for _, sender := range []*http.Client{client.HTTP(), client.Streaming()} {
		url, header := rawRecorder(t)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Accept", "application/json")
		response, err := backend.Do(sender, request, backend.StaticHeaders(backend.SortedHeaders(configured)...), nil)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		wantOnce(t, <-header, "appKey: mine", "Accept: application/json", "User-Agent: mine")
	}
}
