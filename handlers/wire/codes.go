package wire

import "fmt"

// Error codes of JSON-RPC and of MCP.
const (
	ParseError         = -32700
	InvalidRequest     = -32600
	MethodNotFound     = -32601
	InvalidParams      = -32602
	InternalError      = -32603
	ServerError        = -32000
	ResourceNotFound   = -32002
	HeaderMismatch     = -32020
	MissingCapability  = -32021
	UnsupportedVersion = -32022
)

// Errorf makes an Error.
func Errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Fault is an error of the server's own, under the code that the revision has for one.
func (r Revision) Fault(format string, args ...any) *Error {
	if r.Stateless() {
		return Errorf(InternalError, format, args...)
	}
	return Errorf(ServerError, format, args...)
}
