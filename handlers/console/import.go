package console

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/web"
)

const progressInterval = 200 * time.Millisecond

// importFiles keeps nothing between a preview and the import: the browser sends the files again.
// So any node can answer, and a preview that is never confirmed costs no memory.
func importFiles(v *visit) error {
	f := web.FormOf(nil)
	input := imports.Import{Options: imports.Options{SkipUnreadable: true}}
	if v.r.Method != http.MethodPost {
		return v.render(web.ImportPage(f, nil))
	}
	var report *imports.Report
	run := func() {
		result, err := do(v, input)
		if v.accept(f, err) {
			report = &result
		}
	}
	var err error
	input.Sources, err = v.readUpload()
	if v.accept(f, err) && v.decode(f, &input) {
		input.OpenAPI.Draft = !v.r.PostForm.Has("publish")
		if v.fromScript() {
			v.streamProgress(&input, run)
			return web.ImportResult(f, report).Render(v.ctx, v.w)
		}
		run()
	}
	if v.fromScript() {
		return v.render(web.ImportResult(f, nil))
	}
	return v.render(web.ImportPage(f, report))
}

// readUpload stands in for net/http's reader, which stops at 1,000 parts and drops folder names.
func (v *visit) readUpload() (files []*imports.File, err error) {
	parts, err := v.r.MultipartReader()
	if err != nil {
		return nil, formError(err)
	}
	for count := 0; count <= imports.MaxFiles; count++ {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, formError(err)
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, formError(err)
		}
		_, disposition, _ := mime.ParseMediaType(
			part.Header.Get("Content-Disposition"),
		) // FormName is empty, too, if this fails.
		if name, isFile := disposition["filename"]; !isFile {
			v.r.PostForm.Add(part.FormName(), string(content))
		} else if name != "" {
			files = append(files, imports.InMemory(name, content))
		}
	}
	return nil, model.Invalid("files", "console.import_too_many", "are more than the limit of %d", imports.MaxFiles)
}

// streamProgress sends comments that static/js/import.js reads, for as long as run takes.
func (v *visit) streamProgress(input *imports.Import, run func()) {
	var latest atomic.Pointer[imports.Progress]
	input.Progress = func(progress imports.Progress) { latest.Store(&progress) }
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.Header().Set("X-Accel-Buffering", "no")
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		run()
	}()
	for ticks := time.Tick(progressInterval); ; {
		select {
		case <-finished:
			return
		case <-ticks:
			p := latest.Load()
			if p != nil {
				fmt.Fprintf(v.w, "<!--%s %d %d-->", p.Stage, p.Done, p.Total)
				_ = http.NewResponseController(v.w).Flush() // A browser that has gone cancels the run.
			}
		}
	}
}
