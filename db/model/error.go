// Package model holds Catflap's entities and its one coded error.
package model

import "errors"

// Code says what kind of failure an Error is. It is also a call's outcome in the log.
type Code string

const (
	PermissionDenied     Code = "permission_denied"
	ToolDisabled         Code = "tool_disabled"
	ConfirmationRequired Code = "confirmation_required"
	ConnectionRequired   Code = "connection_required"
	InvalidInput         Code = "invalid_input"
	NotFound             Code = "not_found"
	SaveFailed           Code = "save_failed"
	Conflict             Code = "conflict"
	RateLimited          Code = "rate_limited"
	UnknownTool          Code = "unknown_tool"
	BackendError         Code = "backend_error"
	Timeout              Code = "timeout"
	Cancelled            Code = "cancelled"
	InternalError        Code = "internal_error"
)

// Error is a failure that is safe to show to whoever asked.
type Error struct {
	Code Code `json:"code"`
	// Message is the field, if any, and the reason in English.
	Message string `json:"message"`
	Field   string `json:"field,omitzero"`
	Tool    string `json:"tool,omitzero"`
	// URL is a page at which the caller can mend it.
	URL string `json:"url,omitzero"`
	// Reason is what went wrong, without the field.
	Reason Phrase `json:"-"`
	// Cause is for the log only.
	Cause error `json:"-"`
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// Translatable implements Translatable.
func (e *Error) Translatable() Phrase {
	if e.Field == "" {
		return e.Reason
	}
	return Phrasef("model.at_field", "%s → %s", e.Field, e.Reason)
}

// NewError makes a coded error of a reason that is already a phrase. field may be empty.
func NewError(code Code, field string, reason Phrase) *Error {
	e := &Error{Code: code, Field: field, Reason: reason}
	e.Message = e.Translatable().Text
	return e
}

// Errorf makes a coded error.
func Errorf(code Code, id MessageID, format string, args ...any) *Error {
	return NewError(code, "", Phrasef(id, format, args...))
}

// Invalid blames one input field, so that a form can show the problem beside it.
func Invalid(field string, id MessageID, format string, args ...any) *Error {
	return NewError(InvalidInput, field, Phrasef(id, format, args...))
}

// Because sets the cause, and returns e.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

// Within places an error about a nested input under the path of that input. Nil stays nil.
func Within(path string, err error) error {
	coded, ok := errors.AsType[*Error](err)
	if !ok || path == "" {
		return err
	}
	if coded.Field != "" {
		path += "." + coded.Field
	}
	return NewError(coded.Code, path, coded.Reason).Because(coded.Cause)
}

// Missing reports that no entity of a kind has the name.
func Missing(kind, name string) *Error {
	return Errorf(NotFound, "model.not_found", "%s %q was not found", Kind(kind), name)
}

// CodeOf returns the code of err: empty for nil, InternalError when it has none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return InternalError
}
