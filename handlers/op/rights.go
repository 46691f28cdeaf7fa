package op

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Grant admits some tools. The zero Grant admits all.
type Grant struct {
	// Scopes, unless empty, admit only the tools that they cover. They never add to the Caller's own.
	Scopes model.Scopes
	// Tools are patterns. One that starts with ! denies; with no other kind, all the rest is admitted.
	Tools model.Globs
	// ReadOnly admits only tools that are annotated read-only.
	ReadOnly bool
}

// Rights say which tools a caller may use. The zero Rights set no limit.
type Rights struct {
	// limits must all admit a tool. The grants within one add up.
	limits [][]Grant
}

// RightsOf adds grants up: a tool is admitted if one of them admits it and none denies it.
// With no grant, nothing is admitted.
func RightsOf(grants ...Grant) Rights { return Rights{limits: [][]Grant{grants}} }

// KeyRights are the rights that a key itself states.
func KeyRights(key *model.Key) Rights {
	if len(key.Tools) == 0 && !key.ReadOnly {
		return Rights{}
	}
	return RightsOf(Grant{Tools: key.Tools, ReadOnly: key.ReadOnly})
}

// Within narrows the rights to what outer admits too, as a person's key is held to the person's rights.
func (r Rights) Within(outer Rights) Rights { return Rights{slices.Concat(r.limits, outer.limits)} }

// Fingerprint is the same only for rights that admit the same tools, so that they can share a listing.
func (r Rights) Fingerprint() string { return fmt.Sprintf("%#v", r.limits) }

// Admit reports whether the rights cover a tool.
func (r Rights) Admit(tool *Info) bool {
	for _, grants := range r.limits {
		admitted := false
		for i := range grants {
			if grants[i].denies(tool) {
				return false
			}
			admitted = admitted || grants[i].admits(tool)
		}
		if !admitted {
			return false
		}
	}
	return true
}

func (g *Grant) denies(tool *Info) bool {
	return slices.ContainsFunc(g.Tools, func(pattern string) bool {
		return model.IsDenial(pattern) && tool.MatchedBy(pattern)
	})
}

func (g *Grant) admits(tool *Info) bool {
	if g.ReadOnly && !tool.ReadOnly() {
		return false
	}
	if len(g.Scopes) > 0 && !g.Scopes.Allow(tool.Scope) {
		return false
	}
	onlyDenials := true
	for _, pattern := range g.Tools {
		if model.IsDenial(pattern) {
			continue
		}
		if tool.MatchedBy(pattern) {
			return true
		}
		onlyDenials = false
	}
	return onlyDenials
}

// BuiltinSource is the Source of every built-in operation.
const BuiltinSource = "builtin"

// Origin is what a tool is, whatever a server calls it.
type Origin struct {
	// Source is an upstream's name, a tool spec's group, or BuiltinSource.
	Source string
	// Name is the tool's name at its source.
	Name string
}

// String is the origin as a pattern writes it: SOURCE/NAME.
func (o Origin) String() string { return o.Source + "/" + o.Name }

// MatchedBy needs a glob with a slash, so that git* does not match all the tools of a source.
func (o Origin) MatchedBy(glob string) bool {
	source, name, qualified := strings.Cut(glob, "/")
	return qualified && model.MatchName(source, o.Source) && model.MatchName(name, o.Name)
}

// Names lists the tool's name on its server, then its original name, then its aliases.
func (i *Info) Names() []string { return append([]string{i.Name, i.Origin.Name}, i.Aliases...) }

// Is reports whether a glob matches the tool's name on its server, or its origin as SOURCE/NAME.
func (i *Info) Is(glob string) bool { return model.MatchName(glob, i.Name) || i.Origin.MatchedBy(glob) }

// KnownAs is Is, for the original name and the aliases too. A rule that closes a tool uses it, so
// that no renaming opens the tool again.
func (i *Info) KnownAs(glob string) bool {
	matches := func(name string) bool { return model.MatchName(glob, name) }
	return i.Is(glob) || matches(i.Origin.Name) || slices.ContainsFunc(i.Aliases, matches)
}

// MatchedBy reports whether one of a grant's patterns is about the tool. Only a denial follows it to
// other names: allowing search must not allow another upstream's x_search.
func (i *Info) MatchedBy(pattern string) bool {
	if model.IsDenial(pattern) {
		return i.KnownAs(pattern[1:])
	}
	return i.Is(pattern)
}
