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
	for kind, wanted := range map[model.Lists]bool{model.ToolList: f.Tools, model.PromptList: f.Prompts, model.ResourceList: f.Resources} {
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
	asked, federates := params.Notifications, r.key.Server.Federates()
	honoured := filter{Tools: asked.Tools, Prompts: asked.Prompts && federates, Resources: asked.Resources && federates}
	// The notices of a session on the same pipe are not a subscription's.
	l, err := r.listenAs(sessionKey{}, honoured.lists())
	if err != nil {
		r.status = http.StatusTooManyRequests
		return r.Revision().Fault("%v", err)
	}
	defer l.close()
	for _, uri := range asked.URIs {
		if stop, err := r.watch(uri, func(method string, params jsontext.Value) { l.post(notice{method, params}) }); err == nil {
			defer stop()
			honoured.URIs = append(honoured.URIs, uri)
		}
	}

	tell := func(n notice) error {
		meta := wire.WithMember(wire.Member(n.params, "_meta"), wire.MetaSubscription, r.message.ID)
		return r.Notify(r.ctx, n.method, wire.WithMember(n.params, "_meta", meta))
	}
	granted, _ := json.Marshal(honoured, jsontext.AllowInvalidUTF8(true)) // Strings alone cannot fail to encode.
	meta := wire.WithMember(nil, "_meta", wire.WithMember(nil, wire.MetaSubscription, r.message.ID))
	if tell(notice{"notifications/subscriptions/acknowledged", wire.WithMember(meta, "notifications", granted)}) == nil {
		l.run(r.ctx, tell)
	}
	r.reply.write(string(meta))
	r.finish(complete)
	return nil
}
