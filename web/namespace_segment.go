package web

// NamespaceSegment is a namespace's name as one step of a path. A browser would resolve "." and "..",
// which 0.1.0 accepted as names.
func NamespaceSegment(name string) string {
	if name == "." || name == ".." {
		return "~" + name
	}
	return name
}
