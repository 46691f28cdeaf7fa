package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

// memoryCap is the most that a process may ever have held while it refused input of any size.
const memoryCap = 256 * mib

func checkPeak(t *testing.T, peak int) {
	t.Helper()
	t.Logf("peak memory %s", megabytes(peak))
	if peak > memoryCap {
		t.Errorf("that is over the cap of %s", megabytes(memoryCap))
	}
}

// endless is spaces without end.
type endless struct{}

func (endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = ' '
	}
	return len(into), nil
}

// dial opens a connection and sends the start of a request, up to the blank line after its headers.
func (p *process) dial(t *testing.T, method, path string, headers ...string) net.Conn {
	t.Helper()
	address := strings.TrimPrefix(p.URL, "http://")
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	apptest.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	apptest.Check(t, conn.SetDeadline(time.Now().Add(5*time.Minute)))
	_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\n%s\r\n\r\n", method, path,
		strings.Join(append(headers, "Host: "+address), "\r\n"))
	apptest.Check(t, err)
	return conn
}

// sendEndlessly returns the reply to a body that starts with some text and never ends.
func (p *process) sendEndlessly(t *testing.T, path, start string, headers ...string) string {
	conn := p.dial(t, http.MethodPost, path, append(headers, "Transfer-Encoding: chunked")...)
	defer conn.Close()
	go func() { _, _ = io.Copy(conn, io.MultiReader(strings.NewReader("fffffffff\r\n"+start), endless{})) }()
	reply, _ := io.ReadAll(conn) // It ends in a reset.
	return string(reply)
}

func TestReliabilityRequestLimits(t *testing.T) {
	t.Parallel()
	i := install(t, "RNACOS_INIT_ADMIN_USERNAME=admin", "RNACOS_INIT_ADMIN_PASSWORD=correct-horse-battery")
	i.apply(stateServer)
	server := i.serve()
	text := func(tool string, size int) string {
		return callOf(tool, `{"confirm":true,"title":"t","content":"`+strings.Repeat("x", size)+`"}`)
	}
	for limit, body := range map[string]string{
		"limit of 128":         strings.Repeat("[", 15*mib),
		"at most 100 messages": "[" + strings.Repeat("{},", 5*mib) + "{}]",
		"limit of 1 MiB":       text("web_add_memory", mib+1),
		"limit of 8 MiB":       text("web_add_knowledge", 8*mib+1),
	} {
		wantText(t, server.postJSON(t, statePath, body).Body, limit)
	}
	announced, _ := io.ReadAll(server.dial(t, http.MethodPost, statePath, "Accept: */*",
		"Content-Length: 1000000000000"))
	wantText(t, string(announced), " 413 ", "limit of 16 MiB")
	wantText(t, server.sendEndlessly(t, statePath, "[", "Accept: */*"), " 413 ", "limit of 16 MiB")
	checkPeak(t, server.memory("VmHWM"))

	server = i.serve()
	_, header := server.text(t, http.MethodPost, "/sign-in", "name=admin&password=correct-horse-battery",
		"Content-Type", "application/x-www-form-urlencoded")
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	wantText(t, server.sendEndlessly(t, "/import",
		"--b\r\nContent-Disposition: form-data; name=\"files\"; filename=\"a.txt\"\r\n\r\n",
		"Cookie: "+cookie, "Content-Type: multipart/form-data; boundary=b"), "limit of 64 MiB")
	checkPeak(t, server.memory("VmHWM"))
}

// peakOf runs a command to its end. The kernel's own figure for a child would include this process's memory.
func (i *installation) peakOf(args ...string) (peak int, stderr string, err error) {
	var log bytes.Buffer
	command := i.command(args...)
	command.Stderr = &log
	apptest.Check(i.t, command.Start())
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for ; len(done) == 0; time.Sleep(time.Millisecond) {
		peak = max(peak, memoryOf(command.Process.Pid, "VmHWM"))
	}
	err = <-done
	return peak, log.String(), err
}

func TestReliabilityArchiveLimit(t *testing.T) {
	t.Parallel()
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	for n := range 100 { // Each is within the limit for a document.
		_, err := archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(n, ".txt"), UncompressedSize64: 6 * mib})
		apptest.Check(t, err)
	}
	apptest.Check(t, archive.Close())
	i := install(t)
	peak, stderr, _ := i.peakOf("import", i.file("bomb.zip", bomb.String()))
	wantText(t, stderr, "limit of 512 MiB")
	checkPeak(t, peak)
}

func TestReliabilityBadBackends(t *testing.T) {
	t.Parallel()
	var bomb bytes.Buffer
	packer := gzip.NewWriter(&bomb)
	_, err := io.CopyN(packer, endless{}, 4*mib)
	apptest.Check(t, err)
	apptest.Check(t, packer.Close())
	begin := func(w http.ResponseWriter) error {
		_, _ = io.WriteString(w, "a start")
		return http.NewResponseController(w).Flush()
	}
	reset := func(w http.ResponseWriter) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err == nil {
			_, _ = conn.(*net.TCPConn).SetLinger(0), conn.Close()
		}
	}
	for name, c := range map[string]struct {
		timeout, want string
		api           http.HandlerFunc
	}{
		"hangs": {"300ms", "the limit is 300ms", func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
		}},
		"resets": {"5m", "connection", func(w http.ResponseWriter, _ *http.Request) { reset(w) }},
		"resets half-way": {"5m", "connection", func(w http.ResponseWriter, _ *http.Request) {
			_ = begin(w)
			reset(w)
		}},
		"drips": {"300ms", "the limit is 300ms", func(w http.ResponseWriter, _ *http.Request) {
			for begin(w) == nil {
				time.Sleep(10 * time.Millisecond)
			}
		}},
		"floods": {"5m", "16 MiB", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, endless{}) }},
		"unpacks to 4 GiB": {"5m", "16 MiB", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bytes.Repeat(bomb.Bytes(), 1024))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			server := installAPI(t, c.api, "timeout: "+c.timeout).serve()
			for range sized(1, 20) {
				wantReply(t, server.postJSON(t, echoPath, echoCall), 200, `"isError":true`, c.want)
			}
			checkPeak(t, server.memory("VmHWM"))
		})
	}
}

func TestReliabilityBackupMemory(t *testing.T) {
	t.Parallel()
	var first [3]int
	for _, rows := range []int{4000, sized(40_000, 1_000_000)} {
		i := install(t, tokenVariable)
		backup := filepath.Join(t.TempDir(), "backup.db")
		i.apply(stateServer)
		withSQLite(t, i.database(), func(raw *sql.DB) { addAuditRows(t, raw, rows) })
		var peaks [3]int
		server := i.serve()
		response := server.open(t, http.MethodGet, "/rnacos/backup?token=a-backup-token", "")
		size, err := io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
		if err != nil || size < int64(rows)*900 {
			t.Fatalf("the download had %d bytes: %v", size, err)
		}
		peaks[0] = server.memory("VmHWM")
		server.stop(os.Interrupt)
		for n, command := range []string{"backup", "restore"} {
			var stderr string
			peaks[n+1], stderr, err = i.peakOf(command, backup)
			if err != nil {
				t.Fatal(stderr)
			}
		}
		t.Logf("a database of %s: download %s, backup %s, restore %s", megabytes(int(size)), megabytes(peaks[0]),
			megabytes(peaks[1]), megabytes(peaks[2]))
		for n := range peaks {
			if first[n] == 0 {
				first[n] = peaks[n]
			} else if peaks[n] > first[n]+24e6 {
				t.Error("memory grows with the database")
			}
		}
	}
}
