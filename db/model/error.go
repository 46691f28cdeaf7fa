// Package model holds Catflap's entities and its one coded error.
package model

import (
	"errors"
	"fmt"
)

// Code says what kind of failure an Error is. It is also a call's outcome in the log.
type Code string

const (
	PermissionDenied     Code = "permission_denied"
	ToolDisabled         Code = "tool_disabled"
	ConfirmationRequired Code = "confirmation_required"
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
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Field   string `json:"field,omitzero"`
	Tool    string `json:"tool,omitzero"`
	// Cause is for the log only.
	Cause error `json:"-"`
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// Errorf makes a coded error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid blames one input field, so that a form can show the problem beside it.
func Invalid(field, format string, args ...any) *Error {
	return &Error{Code: InvalidInput, Field: field, Message: field + " → " + fmt.Sprintf(format, args...)}
}

// Within places an error about a nested input under the path of that input. Nil stays nil.
func Within(path string, err error) error {
	coded, ok := errors.AsType[*Error](err)
	if !ok || path == "" {
		return err
	}
	if coded.Field == "" {
		return &Error{Code: coded.Code, Field: path, Message: path + " → " + coded.Message, Cause: coded.Cause}
	}
	return &Error{Code: coded.Code, Field: path + "." + coded.Field, Message: path + "." + coded.Message, Cause: coded.Cause}
}

// Missing reports that no entity of a kind has the name.
func Missing(kind, name string) *Error {
	return Errorf(NotFound, "%s %q was not found", kind, name)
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
