package mcp

import (
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// filter is what a subscription asks for, or is granted.
type filter struct {
	Tools     bool     `json:"toolsListChanged,omitzero"`
	Prompts   bool     `json:"promptsListChanged,omitzero"`
	Resources bool     `json:"resourcesListChanged,omitzero"`
	URIs      []string `json:"resourceSubscriptions,omitempty"`
}

func (f filter) lists() (lists model.Lists) {
	kinds := map[model.Lists]bool{model.ToolList: f.Tools, model.PromptList: f.Prompts, model.ResourceList: f.Resources}
	for kind, wanted := range kinds {
		if wanted {
			lists |= kind
		}
	}
	return lists
}

// subscribe is subscriptions/listen. Its result comes last, and says that the stream ended in good order.
func subscribe(r *request) error {
	var params struct {
		Notifications filter `json:"notifications"`
	}
	if err := r.message.Params.Decode(&params); err != nil {
		return err
	}
	if r.out == nil {
		r.status = http.StatusBadRequest
		return wire.Errorf(wire.InvalidRequest, "Invalid Request: subscriptions/listen needs Accept: text/event-stream")
	}
	asked := params.Notifications
	federates := r.key.Server.Federates()
	honoured := filter{
		Tools: asked.Tools, Prompts: asked.Prompts && federates, Resources: asked.Resources && federates,
	}
	// With no session key it gets none of the notifications of a session that shares its transport.
	l, err := r.listenAs(sessionKey{}, honoured.lists())
	if err != nil {
		r.status = http.StatusTooManyRequests
		return r.Revision().Fault("%v", err)
	}
	defer l.close()
	post := func(method string, params jsontext.Value) { l.post(notification{method, params}) }
	for _, uri := range asked.URIs {
		if stop, err := r.watch(uri, post); err == nil {
			defer stop()
			honoured.URIs = append(honoured.URIs, uri)
		}
	}

	notify := func(n notification) error {
		meta := wire.WithMember(wire.Member(n.params, "_meta"), wire.MetaSubscription, r.message.ID)
		return r.Notify(r.ctx, n.method, wire.WithMember(n.params, "_meta", meta))
	}
	granted, _ := json.Marshal(honoured, jsontext.AllowInvalidUTF8(true)) // Strings alone cannot fail to encode.
	meta := wire.WithMember(nil, "_meta", wire.WithMember(nil, wire.MetaSubscription, r.message.ID))
	acknowledged := wire.WithMember(meta, "notifications", granted)
	if notify(notification{"notifications/subscriptions/acknowledged", acknowledged}) == nil {
		l.run(r.ctx, notify)
	}
	r.reply.write(string(meta))
	r.finish(complete)
	return nil
}
