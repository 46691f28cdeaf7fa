package mcp

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	everyList = model.ToolList | model.PromptList | model.ResourceList
	// maxBacklog is how many notifications wait for a slow stream. Further ones are dropped.
	maxBacklog = 256
)

// notification is a notification that belongs to no call.
type notification struct {
	method string
	params jsontext.Value
}

func (n notification) send(out sender) error {
	message, err := wire.Request(nil, n.method, n.params)
	if err != nil {
		return err
	}
	return out.send(wire.Frame{message})
}

func changedLists(was, is *catalog.LiveKey) (changed model.Lists) {
	if was == nil || is == nil {
		return 0
	}
	before := was.Offerings()
	after := is.Offerings()
	if !bytes.Equal(was.Tools(), is.Tools()) {
		changed |= model.ToolList
	}
	if !bytes.Equal(before.Prompts, after.Prompts) {
		changed |= model.PromptList
	}
	if !bytes.Equal(before.Resources, after.Resources) || !bytes.Equal(before.Templates, after.Templates) {
		changed |= model.ResourceList
	}
	return changed
}

func (l *listener) listsChanged(lists model.Lists) {
	l.changed.Or(uint32(lists & l.wants))
	l.signal()
}

// post drops a notification that has no room. Log messages go first.
func (l *listener) post(n notification) {
	add := l.queue.Add
	if n.method == "notifications/message" {
		add = l.queue.AddSpare
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed && len(l.backlog) < maxBacklog && add(len(n.params)) {
		l.backlog = append(l.backlog, n)
	}
	l.signal()
}

func (l *listener) sendPending(notify func(notification) error) error {
	l.mu.Lock()
	backlog := l.backlog
	l.backlog = nil
	l.mu.Unlock()
	for i, n := range backlog {
		if err := notify(n); err != nil {
			return err
		}
		backlog[i] = notification{}
		l.queue.Remove(len(n.params))
	}
	changed := model.Lists(l.changed.Swap(0))
	for _, list := range model.ListKinds {
		if changed&list.Kind == 0 {
			continue
		}
		if err := notify(notification{method: "notifications/" + list.Word + "/list_changed"}); err != nil {
			return err
		}
	}
	return nil
}

func (l *listener) dropBacklog() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.backlog = nil
	l.queue.Clear()
}

// announced passes an upstream's list_changed notification on to the keys that may use it.
func (all *listeners) announced(server *catalog.LiveServer, lists model.Lists) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for credential, group := range all.byKey {
		if credential.server != server.UniqueKey {
			continue
		}
		key := credential.keyIn(server)
		if key != nil && key.Scopes.Allow(model.ToolsCall) {
			for l := range group {
				l.listsChanged(lists)
			}
		}
	}
}

// oneOf returns one of a session's streams, or nil. The protocol forbids sending a message on several.
func (all *listeners) oneOf(c credential, session sessionKey) *listener {
	all.mu.Lock()
	defer all.mu.Unlock()
	for l := range all.inSession(c, session) {
		return l
	}
	return nil
}
