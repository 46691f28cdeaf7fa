package yamljson

import (
	"fmt"
	"strings"

	"github.com/catflap/catflap/db/model"
)

var (
	useQuotes = model.Phrasef("yamljson.use_quotes",
		"put quotes around a value that holds any of { } [ ] * or a colon and a space")
	useSpaces = model.Phrasef("yamljson.use_spaces", "indent with spaces, here and on the lines that follow")
	alignment = model.Phrasef("yamljson.check_alignment", "check the indentation and quotes from here on")
	useBoth   = model.Phrasef("yamljson.spaces_and_quotes",
		"indent with spaces, and put quotes around a value that begins with @, %% or `")
)

// syntaxProblem is one of the YAML library's messages, with advice on mending it.
type syntaxProblem struct {
	message, advice model.Phrase
	// fromZero marks the parser's messages, which count lines from 0. The scanner counts from 1.
	fromZero bool
}

var syntaxProblems = []syntaxProblem{
	{model.Phrasef("yamljson.unclosed_mapping", "did not find expected ',' or '}'"), useQuotes, true},
	{model.Phrasef("yamljson.unclosed_list", "did not find expected ',' or ']'"), useQuotes, true},
	{model.Phrasef("yamljson.no_content", "did not find expected node content"), useQuotes, true},
	{model.Phrasef("yamljson.no_key", "did not find expected key"), alignment, true},
	{model.Phrasef("yamljson.no_dash", "did not find expected '-' indicator"), alignment, true},
	{model.Phrasef("yamljson.no_document_start", "did not find expected <document start>"), alignment, true},
	{model.Phrasef("yamljson.no_anchor_name",
		"did not find expected alphabetic or numeric character"), useQuotes, false},
	{model.Phrasef("yamljson.stray_mapping", "mapping values are not allowed in this context"), useQuotes, false},
	{model.Phrasef("yamljson.bad_character", "found character that cannot start any token"), useBoth, false},
	{model.Phrasef("yamljson.tab_in_indentation", "found a tab character that violates indentation"), useSpaces, false},
	{model.Phrasef("yamljson.tab_for_space",
		"found a tab character where an indentation space is expected"), useSpaces, false},
}

func problemOf(message string) syntaxProblem {
	for _, known := range syntaxProblems {
		if known.message.Text == message {
			return known
		}
	}
	return syntaxProblem{message: model.Verbatim(message)}
}

// explain puts a syntax error in words for whoever must mend the file.
func explain(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(message, "unknown anchor") { // It quotes the name, which may be a password.
		return model.Problemf("yamljson.unknown_anchor",
			"a value that begins with * names no anchor; if it is text, put it in quotes")
	}
	var line int
	if _, err := fmt.Sscanf(message, "line %d:", &line); err != nil {
		problem := problemOf(message)
		return model.Problemf("yamljson.syntax", "%s", model.JoinPhrases(problem.message, problem.advice))
	}
	_, message, _ = strings.Cut(message, ": ")
	problem := problemOf(message)
	if problem.fromZero {
		line++
	}
	return model.Problemf("yamljson.at_line", "line %d: %s", line, model.JoinPhrases(problem.message, problem.advice))
}
