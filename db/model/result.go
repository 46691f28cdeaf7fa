package model

import "time"

// Limits on a server's result budget, in characters, and the one that the console proposes.
const (
	MinResultBudget      = 500
	MaxResultBudget      = 10_000_000
	ProposedResultBudget = 20_000
)

// ResultLifetime is how long a result over the budget can be read.
const ResultLifetime = time.Hour

// ResultKey names a stored result. Only its owner reads it, and only through the same server.
type ResultKey struct {
	ID       string
	Owner    Principal
	ServerID string
}

// StoredResult is the whole of a result that was over its server's budget.
type StoredResult struct {
	ResultKey
	// Tool is the origin of the tool that gave it, as SOURCE/NAME.
	Tool   string
	Body   []byte
	IsJSON bool
}

// CheckResultBudget accepts zero, which is no budget.
func CheckResultBudget(characters int) error {
	if characters != 0 && (characters < MinResultBudget || characters > MaxResultBudget) {
		return Invalid("resultBudget", "shape.bad_budget", "should be from %d to %d characters, or 0 for no budget",
			MinResultBudget, MaxResultBudget)
	}
	return nil
}

// ResultGone is the same for every result that a caller cannot read, whether or not it exists.
func ResultGone() error {
	return Errorf(NotFound, "shape.result_gone",
		"that result is gone, or was never yours: results are kept for an hour, or until newer ones need the room. "+
			"Call the tool again if that is safe to repeat")
}
