package openapi

// Excluded holds the names of the tools that Exclude rules out, whatever Include says.
func (d *Document) Excluded(options Options) map[string]bool {
	exclude := compilePatterns(options.Exclude)
	names := map[string]bool{}
	for i, name := range d.toolNames(options.Prefix) {
		if anyMatches(exclude, d.operations[i], name) {
			names[name] = true
		}
	}
	return names
}
