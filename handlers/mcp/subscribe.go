package mcp

import (
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

const toolsChangedMethod = "notifications/tools/list_changed"

// toolsChangedNotice is the notice as the handshake era has it.
var toolsChangedNotice = wire.Frame{[]byte(`{"jsonrpc":"2.0","method":"` + toolsChangedMethod + `"}`)}

// subscribe is subscriptions/listen. Its result comes last, and says that the stream ended in good order.
func subscribe(r *request) error {
	var params struct {
		Notifications struct {
			Tools bool `json:"toolsListChanged"`
		} `json:"notifications"`
	}
	if err := r.message.Params.Decode(&params); err != nil {
		return err
	}
	if r.out == nil {
		r.status = http.StatusBadRequest
		return wire.Errorf(wire.InvalidRequest, "Invalid Request: subscriptions/listen needs Accept: text/event-stream")
	}
	l, err := r.listen()
	if err != nil {
		r.status = http.StatusTooManyRequests
		return r.Revision().Fault("%v", err)
	}
	defer l.close()

	meta, honoured := `{"_meta":{"io.modelcontextprotocol/subscriptionId":`+string(r.message.ID)+`}`, `{}`
	if params.Notifications.Tools {
		honoured = `{"toolsListChanged":true}`
	}
	if r.Notify(r.ctx, "notifications/subscriptions/acknowledged", jsontext.Value(meta+`,"notifications":`+honoured+`}`)) == nil {
		l.run(r.ctx, func() error {
			if !params.Notifications.Tools {
				return nil
			}
			return r.Notify(r.ctx, toolsChangedMethod, jsontext.Value(meta+`}`))
		})
	}
	r.reply.write(meta + complete + `}`)
	return nil
}
