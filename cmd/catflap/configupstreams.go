package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// expandUpstreams fills in variables, and makes paths relative to the file.
func (f *configFile) expandUpstreams(e *expander) {
	folder, _ := filepath.Abs(filepath.Dir(f.path)) // Without a working folder, paths stay as they are.
	for i := range f.Upstreams {
		u, field := &f.Upstreams[i], fmt.Sprintf("upstreams.%d", i)
		u.URLSecrets = append(u.URLSecrets, e.expand(&u.URL, field+".url")...)
		e.expandValues(u.Headers, field+".headers")
		e.expandValues(u.Env, field+".env")

		// Only a command that names a neighbour of the file is tied to the file's folder.
		namesNeighbour := len(u.Command) > 0 && (isRelativeProgram(u.Command[0]) || slices.ContainsFunc(u.Command[1:], func(argument string) bool {
			_, err := os.Stat(filepath.Join(folder, argument))
			return err == nil && argument != "" && !filepath.IsAbs(argument)
		}))
		if (u.Dir != "" || namesNeighbour) && !filepath.IsAbs(u.Dir) {
			u.Dir = filepath.Join(folder, u.Dir)
		}
	}
}

func isRelativeProgram(program string) bool {
	return !filepath.IsAbs(program) && filepath.Base(program) != program
}
