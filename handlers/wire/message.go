package wire

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Message is a request, a notification or a response. Its values point into the parsed bytes.
type Message struct {
	// ID is nil in a notification.
	ID jsontext.Value
	// Method is empty in a response.
	Method string
	Params Params
	Result jsontext.Value
	// IsError is the result's own flag. Typed says that it has a resultType, and Unfinished that
	// this is not "complete".
	IsError, Typed, Unfinished bool
	Error                      *Error
	// Invalid says why well-formed JSON is not a JSON-RPC message.
	Invalid *Error
}

// Params is a message's params, with the members that routing needs picked out in the same pass.
type Params struct {
	Raw       jsontext.Value
	Name      string
	URI       string
	Arguments jsontext.Value
	Meta      jsontext.Value
	// HasOthers is set when Raw has members beside those.
	HasOthers bool
	// Revision and Capabilities come from _meta, where stateless revisions state them.
	Revision     Revision
	Capabilities jsontext.Value
}

// NeedsReply reports whether the sender waits for an answer.
func (m *Message) NeedsReply() bool { return m.Invalid != nil || (m.Method != "" && m.ID != nil) }

// Decode reads the params into a struct. Absent params leave it as it is.
func (p *Params) Decode(into any) error {
	if p.Raw == nil {
		return nil
	}
	if err := json.Unmarshal(p.Raw, into, jsontext.AllowInvalidUTF8(true)); err != nil {
		return Errorf(InvalidParams, "Invalid params: a member has the wrong type")
	}
	return nil
}

// ResultStart opens a successful response. The result follows it, and then AppendID.
const ResultStart = `{"jsonrpc":"2.0","result":`

// AppendID closes a message with its id.
func AppendID(dst []byte, id jsontext.Value) []byte {
	if id == nil {
		return append(dst, `,"id":null}`...)
	}
	return append(append(append(dst, `,"id":`...), id...), '}')
}

// AppendError appends a failed response.
func AppendError(dst []byte, id jsontext.Value, failure *Error) []byte {
	encoded, err := json.Marshal(failure, jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
	if err != nil { // Only data that is not JSON can fail.
		return AppendError(dst, id, &Error{Code: failure.Code, Message: failure.Message})
	}
	return AppendID(append(append(dst, `{"jsonrpc":"2.0","error":`...), encoded...), id)
}

// Request encodes a request on one line, or a notification when id is nil.
func Request(id jsontext.Value, method string, params jsontext.Value) ([]byte, error) {
	return json.Marshal(struct {
		Version string         `json:"jsonrpc"`
		Method  string         `json:"method"`
		Params  jsontext.Value `json:"params,omitzero"`
		ID      jsontext.Value `json:"id,omitzero"`
	}{"2.0", method, params, id}, jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
}
