package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/handlers/op"
)

var (
	nameLike = regexp.MustCompile(`[A-Za-z0-9_]+([.-][A-Za-z0-9_]+)*`)
	// ordinaryWord could be part of a sentence, unless what stands before or after it marks it as a tool's name.
	ordinaryWord = regexp.MustCompile(`^[A-Za-z][a-z]*$`)
	marksBefore  = regexp.MustCompile("(?i)([`\"'*“「]|\\b(use|call|calling|run|invoke|try|tool) )$")
	marksAfter   = regexp.MustCompile(`^(\(| tool\b| ?工具)`)
)

// Instructions are the server's own. Without any, they quote those of each upstream whose resources
// the key may read.
func (k *LiveKey) Instructions() string {
	server := k.Server
	if server.Instructions != "" {
		return server.Instructions
	}
	var parts []string
	for _, m := range server.tools.all {
		if m.source != nil && m.source.Offer.Instructions != "" && k.caller.May(m.resources.Info) {
			parts = append(parts, quoteInstructions(m.name, m.source.Offer.Instructions, server.tools.list))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	introduction := fmt.Sprintf("This server is %q. Some of its tools come from other servers, whose notes "+
		"are quoted below. A tool that they mention may not be offered here.", server.Name)
	return introduction + "\n\n" + strings.Join(slices.Compact(parts), "\n\n")
}

// quoteInstructions names an upstream's tools as this server does.
func quoteInstructions(upstream, text string, tools []op.Tool) string {
	renamed := map[string]string{}
	for _, tool := range tools {
		info := tool.Info()
		if info.Verbatim != nil && info.Origin.Source == upstream && info.Name != info.Origin.Name {
			renamed[info.Origin.Name] = info.Name
		}
	}
	text, unsure := withNewNames(strings.TrimSpace(text), renamed)
	heading := "On the tools from " + upstream
	if len(unsure) > 0 {
		heading += " (as a tool's name, " + strings.Join(unsure, ", ") + ")"
	}
	return heading + ":\n> " + strings.ReplaceAll(text, "\n", "\n> ")
}

// withNewNames leaves alone a word that may not mean the tool, such as add, and explains it in unsure.
func withNewNames(text string, renamed map[string]string) (_ string, unsure []string) {
	var out strings.Builder
	copied := 0
	for _, span := range nameLike.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		word := text[start:end]
		name, ok := renamed[word]
		if !ok || strings.HasSuffix(text[:start], "/") {
			continue
		}
		marked := marksBefore.MatchString(text[max(start-12, 0):start]) || marksAfter.MatchString(text[end:])
		if ordinaryWord.MatchString(word) && !marked {
			unsure = append(unsure, word+" means "+name)
			continue
		}
		out.WriteString(text[copied:start] + name)
		copied = end
	}
	slices.Sort(unsure)
	return out.String() + text[copied:], slices.Compact(unsure)
}
