package yamljson

import (
	"errors"
	"fmt"
	"strings"
)

const (
	useQuotes = "; put quotes around a value that holds any of { } [ ] * or a colon and a space"
	useSpaces = "; indent with spaces, here and on the lines that follow"
	alignment = "; check the indentation and quotes from here on"
)

// problems has a cure for the library's messages. Its parser counts lines from 0, and its scanner from 1.
var problems = map[string]struct {
	fromZero bool
	cure     string
}{
	"did not find expected ',' or '}'":                             {true, useQuotes},
	"did not find expected ',' or ']'":                             {true, useQuotes},
	"did not find expected node content":                           {true, useQuotes},
	"did not find expected key":                                    {true, alignment},
	"did not find expected '-' indicator":                          {true, alignment},
	"did not find expected <document start>":                       {true, alignment},
	"did not find expected alphabetic or numeric character":        {false, useQuotes},
	"mapping values are not allowed in this context":               {false, useQuotes},
	"found character that cannot start any token":                  {false, "; indent with spaces, and put quotes around a value that begins with @, % or `"},
	"found a tab character that violates indentation":              {false, useSpaces},
	"found a tab character where an indentation space is expected": {false, useSpaces},
}

// explain puts a syntax error in words for whoever must mend the file.
func explain(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(message, "unknown anchor") { // It quotes the name, which may be a password.
		return errors.New("a value that begins with * names no anchor; if it is text, put it in quotes")
	}
	var line int
	if _, err := fmt.Sscanf(message, "line %d:", &line); err != nil {
		return errors.New(message + problems[message].cure)
	}
	_, message, _ = strings.Cut(message, ": ")
	if problems[message].fromZero {
		line++
	}
	return fmt.Errorf("line %d: %s%s", line, message, problems[message].cure)
}
