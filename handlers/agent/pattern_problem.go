package agent

import (
	"regexp/syntax"

	"github.com/catflap/catflap/db/model"
)

// patternProblem words what is wrong with a regular expression, so that it can be translated.
func patternProblem(code syntax.ErrorCode) model.Phrase {
	switch code {
	case syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket:
		return model.Phrasef("agent.pattern_brackets", "its brackets do not pair up")
	case syntax.ErrInvalidEscape, syntax.ErrTrailingBackslash:
		return model.Phrasef("agent.pattern_escape", "a backslash starts no known escape")
	case syntax.ErrInvalidPerlOp, syntax.ErrInvalidNamedCapture:
		return model.Phrasef("agent.pattern_group", "a group is of an unknown kind")
	case syntax.ErrMissingRepeatArgument, syntax.ErrInvalidRepeatOp, syntax.ErrInvalidRepeatSize:
		return model.Phrasef("agent.pattern_repeat", "a repetition is misplaced or too large")
	case syntax.ErrInvalidCharClass, syntax.ErrInvalidCharRange:
		return model.Phrasef("agent.pattern_class", "a class of characters is not valid")
	default:
		return model.Verbatim(code.String())
	}
}
