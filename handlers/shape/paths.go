package shape

import (
	"maps"
	"slices"
)

// Paths is the reverse of ParseFields, sorted.
func (f *Fields) Paths() (paths []string) {
	if f == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		if f.members[name] == nil {
			paths = append(paths, name)
		}
		for _, inner := range f.members[name].Paths() {
			paths = append(paths, name+"."+inner)
		}
	}
	return paths
}
