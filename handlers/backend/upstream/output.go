package upstream

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/catflap/catflap/handlers/secret"
)

const (
	keptLines     = 200
	maxLineLength = 2000
)

// output keeps the latest lines that an upstream wrote for people, without its secrets.
type output struct {
	scrubber secret.Scrubber

	mu    sync.Mutex
	lines []string
}

func (o *output) add(line string) {
	// Secrets go first, so that the cut cannot leave half of one.
	line = o.scrubber.Replace(line[:min(len(line), 8*maxLineLength)])
	line = strings.Clone(strings.ToValidUTF8(line[:min(len(line), maxLineLength)], "\uFFFD"))
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines = append(o.lines, line)
	if len(o.lines) > keptLines {
		o.lines = o.lines[1:]
	}
}

func (o *output) follow(source io.Reader, own *scrubber) {
	in := bufio.NewReaderSize(source, 8*maxLineLength)
	for continued := false; ; {
		line, more, err := in.ReadLine()
		if err != nil {
			return
		}
		if !continued && len(line) > 0 {
			o.add(own.Replace(string(line)))
		}
		continued = more
	}
}

func (o *output) recent() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.lines)
}
