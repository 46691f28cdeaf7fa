package upstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// maxQuestions bounds the requests that one link's server may have open.
const maxQuestions = 256

var (
	errTooLarge = fmt.Errorf("sent a reply larger than the limit of %d MiB", wire.MaxRequest>>20)
	// outerID finds the id at either end of a message that cannot be parsed.
	outerID = regexp.MustCompile(`^\s*\{[^{]*?"id":\s*(\d+)|"id":\s*(\d+)[^{}]*\}\s*$`)
)

// receive takes what the server sent. via is the call on whose own stream it came, or nil.
func (l *link) receive(body []byte, tooLarge bool, via *call) {
	if len(bytes.TrimSpace(body)) == 0 {
		return
	}
	if tooLarge {
		l.unreadable(body, via, errTooLarge)
		return
	}
	messages, _, failure := wire.Parse(body)
	if failure != nil {
		l.unreadable(body, via, fmt.Errorf("sent a reply that cannot be read (%s)", failure.Message))
		return
	}
	wire.OneLine(body)
	for i := range messages {
		switch m := &messages[i]; {
		case m.Invalid != nil:
			l.unreadable(body, via, fmt.Errorf("sent a reply that is not JSON-RPC (%s)", m.Invalid.Message))
		case m.Method == "" && via != nil && m.ID.Kind() == 'n':
			l.settle(via, m, nil)
		case m.Method == "":
			l.settle(l.callWith(m.ID), m, nil)
		case m.ID == nil:
			l.notified(m, via)
		default:
			l.asked(m, via)
		}
	}
}

// unreadable fails the call that a broken message was meant for. Servers also print banners to stdout.
func (l *link) unreadable(body []byte, via *call, err error) {
	if via == nil && bytes.Contains(body, []byte(`"jsonrpc"`)) && !bytes.Contains(body[:min(len(body), 64)], []byte(`"method"`)) {
		const end = 256
		if found := outerID.FindSubmatch(slices.Concat(body[:min(len(body), end)], body[max(len(body)-end, 0):])); found != nil {
			via = l.callWith(slices.Concat(found[1], found[2]))
		}
	}
	if l.settle(via, nil, err); via == nil {
		l.upstream.output.add(string(body))
	}
}

func (l *link) callWith(id jsontext.Value) *call {
	number, _ := strconv.ParseInt(string(bytes.Trim(id, `"`)), 10, 64) // No call has the id 0.
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.calls[number]
}

func (l *link) settle(c *call, response *wire.Message, failure error) {
	if c == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.response == nil && c.failure == nil {
		c.response, c.failure = response, failure
	}
	c.rouse()
}

func (l *link) settled(c *call) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return c.response != nil || c.failure != nil
}

// addressee finds the call for a message that names none. That is safe only on the call's own
// stream, or on a link that no other client has ever used.
func (l *link) addressee(via *call) (found *call) {
	if via != nil {
		return via
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.lane.private() && l.mixed {
		return nil
	}
	for _, c := range l.calls {
		if c.Client != nil && c.response == nil && (found == nil || c.id > found.id) {
			found = c
		}
	}
	return found
}

func (l *link) notified(m *wire.Message, via *call) {
	for _, list := range model.ListKinds {
		if m.Method == "notifications/"+list.Word+"/list_changed" {
			l.relistSoon(list.Kind)
			return
		}
	}
	switch m.Method {
	case "notifications/progress":
		l.pass(m, l.callWith(wire.Member(m.Params.Raw, "progressToken")))
	case "notifications/resources/updated":
		l.updated(m)
	case "notifications/subscriptions/acknowledged":
		if via == nil {
			via = l.callWith(wire.Member(m.Params.Meta, wire.MetaSubscription))
		}
		if via != nil && via.acknowledged != nil {
			via.acknowledged()
		}
	case "notifications/cancelled":
		id := wire.Member(m.Params.Raw, "requestId")
		if c := l.callWith(id); c != nil && c.acknowledged != nil {
			l.settle(c, nil, errors.New("ended the subscription"))
		}
		l.closeQuestion(id)
	default:
		if c := l.addressee(via); c != nil && c.Client != nil {
			l.pass(m, c)
		} else if l.session.Notify != nil {
			l.session.Notify(m.Method, m.Params.Raw)
		} else if m.Method == "notifications/message" {
			l.upstream.output.add(string(m.Params.Raw))
		}
	}
}

// pass hands a notification to a call's client. A reader that all calls share only queues it.
func (l *link) pass(m *wire.Message, c *call) {
	if c == nil || c.Client == nil {
		return
	}
	if _, ownStream := l.transport.(*streamable); ownStream {
		c.relay(m)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(c.backlog) < maxBacklog && c.response == nil {
		c.backlog = append(c.backlog, m)
	}
	c.rouse()
}

func (c *call) relay(m *wire.Message) {
	params := m.Params.Raw
	switch m.Method {
	case "notifications/progress":
		token := wire.Member(c.Client.Params().Meta, "progressToken")
		if token == nil {
			return
		}
		params = wire.WithMember(params, "progressToken", token)
		c.extend(c.timeout)
	case "notifications/message":
		if c.session.LogLevel == "" && c.Client.Revision().Stateless() {
			return
		}
	}
	_ = c.Client.Notify(c.ctx, m.Method, params) // A client that has gone cancels its call.
}

// asked answers a request of the server's, from the client whose call caused it.
func (l *link) asked(m *wire.Message, via *call) {
	c := l.addressee(via)
	ctx, cancel := context.WithCancel(l.ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.questions) >= maxQuestions || l.questions[string(m.ID)] != nil {
		cancel()
		return
	}
	l.questions[string(m.ID)] = cancel
	go func() {
		result, err := l.answer(ctx, m, c)
		withdrawn := ctx.Err() != nil
		defer l.closeQuestion(m.ID)
		if withdrawn {
			return
		}
		reply := wire.AppendID(append([]byte(wire.ResultStart), result...), m.ID)
		if refusal, theirs := errors.AsType[*wire.Error](err); theirs {
			reply = wire.AppendError(nil, m.ID, refusal)
		} else if err != nil {
			reply = wire.AppendError(nil, m.ID, wire.Errorf(wire.InternalError, "%v", err))
		}
		ctx, cancel := context.WithTimeout(l.ctx, l.upstream.timeout)
		defer cancel()
		_ = l.transport.send(ctx, wire.OneLine(reply), nil) // The call that waits on it will time out.
	}()
}

func (l *link) answer(ctx context.Context, m *wire.Message, c *call) (jsontext.Value, error) {
	if m.Method == "ping" {
		return jsontext.Value("{}"), nil
	}
	capability := map[string]string{"sampling/createMessage": "sampling", "elicitation/create": "elicitation"}[m.Method]
	if wire.Member(jsontext.Value(l.lane.capabilities), capability) == nil {
		return nil, wire.Errorf(wire.MethodNotFound, "Method not found: this client does not take %.100s", m.Method)
	}
	if c == nil || c.Client == nil {
		return nil, wire.Errorf(wire.InvalidRequest, "Invalid Request: the client can be asked only during one of its calls")
	}
	c.asking.Add(1)
	defer func() {
		c.asking.Add(-1)
		c.extend(c.timeout)
	}()
	return c.Client.Request(ctx, m.Method, m.Params.Raw)
}

func (l *link) closeQuestion(id jsontext.Value) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if cancel := l.questions[string(id)]; cancel != nil {
		cancel()
		delete(l.questions, string(id))
	}
}
