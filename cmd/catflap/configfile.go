package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const maxConfigFile = 64 << 20

// configFile is a configuration with its environment variables filled in.
type configFile struct {
	apply.Config
	path     string
	document *yamljson.Document
	// variables fills in the file's variables.
	variables expander
	// httpTimeout bounds fetching an OpenAPI document.
	httpTimeout time.Duration

	// entries are the tools that name an OpenAPI document, and origins where each expanded tool was written.
	entries map[position]*openAPIEntry
	origins map[position]position
	// documents say which tools each entry gave, and stored is the export that pinned entries take theirs from.
	documents []apply.Document
	stored    apply.Exported
	// remarks tell what expansion left out or altered.
	remarks []apply.Change
}

func readConfig(ctx context.Context, path string, variables expander) (*configFile, error) {
	text, err := readText(ctx, path, maxConfigFile)
	if err != nil {
		return nil, err
	}
	if variables.standIns {
		text = withoutMasks(text)
	}
	file := &configFile{path: path, variables: variables}
	file.document, err = yamljson.Parse(text)
	if err == nil {
		err = file.decode()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", inputName(path), err)
	}
	if err := file.resolveUpstreamFolders(); err != nil {
		return nil, err
	}
	return file, file.locate(file.expandVariables())
}

func (f *configFile) decode() error {
	err := f.document.Decode(&f.Config, f.divertOpenAPI())
	if err != nil && slices.ContainsFunc(gjson.GetManyBytes(f.document.JSON, "mcpServers", "openapi", "swagger"), gjson.Result.Exists) {
		return fmt.Errorf("%w; an OpenAPI document or a client's mcpServers file is for catflap import", err)
	}
	return err
}

// place is where the file is, and empty for standard input or a pipe. The machine is part of it, because
// different projects are checked out to the same path on different ones.
func (f *configFile) place() string {
	info, err := os.Stat(f.path)
	if f.path == "-" || err != nil || !info.Mode().IsRegular() {
		return ""
	}
	// A link such as /dev/stdin leads to another file each time.
	path, linkErr := filepath.EvalSymlinks(f.path)
	path, pathErr := filepath.Abs(path)
	host, hostErr := os.Hostname()
	if errors.Join(linkErr, pathErr, hostErr) != nil {
		return ""
	}
	return host + ":" + path
}

// locate adds the file and line to an error about one of its fields.
func (f *configFile) locate(err error) error {
	if coded, ok := errors.AsType[*model.Error](err); ok && coded.Field != "" {
		return fmt.Errorf("%s: line %d: %w", inputName(f.path), f.document.Line(coded.Field), err)
	}
	return err
}

// resolveUpstreamFolders makes the commands' working folders relative to the file.
func (f *configFile) resolveUpstreamFolders() error {
	folder, err := filepath.Abs(filepath.Dir(f.path))
	if err != nil {
		return err
	}
	for i := range f.Upstreams {
		u := &f.Upstreams[i]
		// Only a command that names a neighbour of the file is tied to the file's folder.
		if (u.Dir != "" || namesFileIn(folder, u.Command)) && !filepath.IsAbs(u.Dir) {
			u.Dir = filepath.Join(folder, u.Dir)
		}
	}
	return nil
}

func namesFileIn(folder string, command []string) bool {
	if len(command) == 0 {
		return false
	}
	program := command[0]
	if !filepath.IsAbs(program) && filepath.Base(program) != program {
		return true
	}
	return slices.ContainsFunc(command[1:], func(argument string) bool {
		_, err := os.Stat(filepath.Join(folder, argument))
		return err == nil && argument != "" && !filepath.IsAbs(argument)
	})
}
