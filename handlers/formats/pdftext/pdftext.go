// Package pdftext reads the text of a PDF with PDFium, which runs as WebAssembly, without files or a network.
package pdftext

import (
	"context"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// MaxMemory is all that PDFium has for one file, with the file itself.
	MaxMemory = 128 << 20
	wasmPage  = 64 << 10
	// keepFor is how long the compiled PDFium waits for another file. Compiling takes seconds.
	keepFor = time.Minute
)

// ErrPassword and ErrSecurity are the errors for an encrypted file.
var (
	ErrPassword = pdferrors.ErrPassword
	ErrSecurity = pdferrors.ErrSecurity
)

// Page is one page's text, as PDFium gives it.
type Page struct {
	Text string
	// Picture is set for a page that has no text, but is not blank.
	Picture bool
}

// turn is held by the one file that is being read, and guards pool and idle.
var (
	turn = make(chan struct{}, 1)
	pool pdfium.Pool
	idle *time.Timer
)

// Read hands each page to visit, and returns the title in the file's properties. The limit starts when the file's
// turn has come; passing it gives context.DeadlineExceeded.
func Read(ctx context.Context, file []byte, limit time.Duration, visit func(Page) error) (title string, err error) {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if err := load(); err != nil {
		return "", err
	}
	defer idle.Reset(keepFor)
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", err
	}
	// Each file has an instance of its own, so nothing in it needs to be closed first.
	kill := sync.OnceFunc(func() { _ = instance.Kill() })
	defer kill()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	context.AfterFunc(ctx, kill)
	title, err = readPages(instance, file, visit)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return title, err
}

func load() (err error) {
	if pool != nil {
		return nil
	}
	pool, err = webassembly.Init(webassembly.Config{
		MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // The default would give it the whole disk.
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(MaxMemory / wasmPage).WithCloseOnContextDone(true),
	})
	if idle == nil {
		idle = time.AfterFunc(keepFor, unload)
	}
	return err
}

func unload() {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	default:
		return // The file that is being read sets the timer again.
	}
	if pool != nil {
		_ = pool.Close()
		pool = nil
		debug.FreeOSMemory()
	}
}

func readPages(reader pdfium.Pdfium, file []byte, visit func(Page) error) (string, error) {
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return "", err
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", err
	}
	for i := range count.PageCount {
		page, err := readPage(reader, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return "", err
		}
		if err := visit(page); err != nil {
			return "", err
		}
	}
	title, err := reader.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: "Title"})
	if err != nil {
		return "", nil //nolint:nilerr // A file need not have properties.
	}
	return title.Value, nil
}

// readPage takes the text in one call. The library's GetPageText makes one for each character.
func readPage(reader pdfium.Pdfium, page requests.Page) (Page, error) {
	loaded, err := reader.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return Page{}, err
	}
	defer func() { _, _ = reader.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	characters, err := reader.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return Page{}, err
	}
	if characters.Count <= 0 {
		objects, err := reader.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
		return Page{Picture: err == nil && objects.Count > 0}, err
	}
	text, err := reader.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: characters.Count})
	if err != nil {
		return Page{}, err
	}
	return Page{Text: text.Text}, nil
}
