// Package static embeds the console's styles, scripts and pictures.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

//go:embed css js vendor logo.svg
var files embed.FS

// Prefix starts the path of every asset.
const Prefix = "/static/"

// version changes with the content of any asset, so that browsers may keep them all for good.
var version = sync.OnceValue(func() string {
	digest := sha256.New()
	for _, name := range append(glob("*.svg"), glob("*/*")...) {
		content, _ := files.ReadFile(name) // Embedded files cannot fail to read.
		digest.Write(content)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:6])
})

func glob(pattern string) []string {
	names, _ := fs.Glob(files, pattern) // The patterns are constants.
	return names
}

// Styles lists the style sheets of every page: all of css/, in name order.
func Styles() []string { return glob("css/*.css") }

// Scripts lists the scripts of every page: all of vendor/, then all of js/.
func Scripts() []string { return append(glob("vendor/*.js"), glob("js/*.js")...) }

// Path is where an asset is served.
func Path(name string) string { return Prefix + name + "?v=" + version() }

// Serve answers a request under Prefix.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Prefix)
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	if r.URL.Query().Get("v") == version() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, name)
}
