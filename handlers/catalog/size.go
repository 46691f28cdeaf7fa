package catalog

import (
	"cmp"
	"slices"
	"unicode"
)

// ListSize is about how many tokens a model reads of a server before it calls anything.
type ListSize struct {
	// Listed is for tools/list as a client with every right gets it.
	Listed int
	// AllTools is the sum of Tools. With tool search it is far more than Listed.
	AllTools     int
	Instructions int
	// Tools are the enabled ones, the largest first.
	Tools []ToolSize
}

// ToolSize is the estimate for one entry of tools/list.
type ToolSize struct {
	Name   string
	Tokens int
}

// ListSize estimates the server's list.
func (s *LiveServer) ListSize() ListSize {
	size := ListSize{
		Listed: estimateTokens(string(s.owner.Tools())), Instructions: estimateTokens(s.owner.Instructions()),
	}
	for i, tool := range s.tools.list {
		if s.shows(&s.owner.caller, tool.Info()) {
			tokens := estimateTokens(string(s.listingAt(i)))
			size.Tools = append(size.Tools, ToolSize{tool.Info().Name, tokens})
			size.AllTools += tokens
		}
	}
	slices.SortStableFunc(size.Tools, func(a, b ToolSize) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return size
}

// Hundredths of a token, fitted to the o200k_base tokenizer on English and Chinese tool lists.
const (
	wordCost        = 101
	threeDigitsCost = 128
	markRunCost     = 54
	markCost        = 20
	ideographCost   = 73
)

// firstIdeograph is where the blocks of Chinese, Japanese and Korean begin.
const firstIdeograph = 0x2E80

// estimateTokens counts words, numbers, punctuation and ideographs. A real tokenizer would add megabytes to the binary.
func estimateTokens(text string) int {
	cost := 0
	digits := 0
	previous := ' '
	for _, r := range text {
		if !unicode.IsDigit(r) {
			digits = 0
		}
		switch {
		case r >= firstIdeograph:
			cost += ideographCost
		case unicode.IsLetter(r):
			inWord := unicode.IsLetter(previous) && previous < firstIdeograph
			if !inWord || (unicode.IsUpper(r) && unicode.IsLower(previous)) {
				cost += wordCost
			}
		case unicode.IsDigit(r):
			if digits%3 == 0 {
				cost += threeDigitsCost
			}
			digits++
		case isMark(r):
			cost += markCost
			if !isMark(previous) {
				cost += markRunCost
			}
		}
		previous = r
	}
	return (cost + 50) / 100
}

// isMark leaves out the underscore, which tokenizers join to the word after it.
func isMark(r rune) bool {
	return r != '_' && r < firstIdeograph && (unicode.IsPunct(r) || unicode.IsSymbol(r))
}
