package upstream

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/wire"
)

// maxServerRequests bounds the requests that one connection's server may have open.
const maxServerRequests = 256

var (
	errTooLarge = model.Problemf("upstream.reply_too_large",
		"sent a reply larger than the limit of %d MiB", wire.MaxRequest>>20)
	// capabilityFor names what a client must declare to be sent a request.
	capabilityFor = map[string]string{"sampling/createMessage": "sampling", "elicitation/create": "elicitation"}
	// outerID finds the id at either end of a message that cannot be parsed.
	outerID = regexp.MustCompile(`^\s*\{[^{]*?"id":\s*(\d+)|"id":\s*(\d+)[^{}]*\}\s*$`)
)

// receive takes what the server sent. via is the call on whose own stream it came, or nil.
func (conn *connection) receive(body []byte, tooLarge bool, via *call) {
	if len(bytes.TrimSpace(body)) == 0 {
		return
	}
	if tooLarge {
		conn.handleUnreadable(body, via, errTooLarge)
		return
	}
	body = validUTF8(body)
	messages, _, failure := wire.Parse(body)
	if failure != nil && conn.upstream.isCommand() {
		banner, message := conn.cutBanner(body)
		if message != nil {
			conn.upstream.output.add(conn.scrubber.Replace(string(banner)))
			conn.receive(message, false, via)
			return
		}
	}
	if failure != nil {
		err := model.Problemf("upstream.reply_unreadable", "sent a reply that cannot be read (%s)", failure)
		conn.handleUnreadable(body, via, err)
		return
	}
	wire.OneLine(body)
	for i := range messages {
		m := &messages[i]
		m.Params.Raw = conn.scrubber.ReplaceBytes(m.Params.Raw)
		switch {
		case m.Invalid != nil:
			err := model.Problemf("upstream.reply_not_jsonrpc", "sent a reply that is not JSON-RPC (%s)", m.Invalid)
			conn.handleUnreadable(body, via, err)
		case m.Method == "" && via != nil && m.ID.Kind() == 'n':
			conn.respond(via, m, len(body), via)
		case m.Method == "":
			conn.respond(conn.callWith(m.ID), m, len(body), via)
		case m.ID == nil:
			conn.handleNotification(m, via)
		default:
			conn.handleRequest(m, via)
		}
	}
}

// handleUnreadable fails the call that a broken message was meant for. Text that is meant for
// no call, such as a banner on stdout, is kept as output.
func (conn *connection) handleUnreadable(body []byte, via *call, err error) {
	isRequest := bytes.Contains(body[:min(len(body), 64)], []byte(`"method"`))
	if via == nil && !isRequest && bytes.Contains(body, []byte(`"jsonrpc"`)) {
		const end = 256
		found := outerID.FindSubmatch(slices.Concat(body[:min(len(body), end)], body[max(len(body)-end, 0):]))
		if found != nil {
			via = conn.callWith(slices.Concat(found[1], found[2]))
		}
	}
	conn.finish(via, nil, err)
	if via == nil {
		conn.upstream.output.add(string(body))
	}
}

func (conn *connection) callWith(id jsontext.Value) *call {
	number, _ := strconv.ParseInt(string(bytes.Trim(id, `"`)), 10, 64) // No call has the id 0.
	conn.mu.Lock()
	defer conn.mu.Unlock()
	return conn.calls[number]
}

func (conn *connection) finish(c *call, response *wire.Message, failure error) {
	if c == nil {
		return
	}
	conn.mu.Lock()
	defer conn.mu.Unlock()
	if c.response == nil && c.failure == nil {
		c.response = response
		c.failure = failure
	}
	c.signal()
}

func (conn *connection) finished(c *call) bool {
	conn.mu.Lock()
	defer conn.mu.Unlock()
	return c.response != nil || c.failure != nil
}

// callFor finds the call for a message that names none. That is safe only on the call's own
// stream, on a connection that no other client has ever used, or for the only call on one principal's.
func (conn *connection) callFor(via *call) (found *call) {
	if via != nil {
		return via
	}
	conn.mu.Lock()
	defer conn.mu.Unlock()
	running := 0
	for _, c := range conn.calls {
		if c.Client == nil || c.response != nil {
			continue
		}
		running++
		if found == nil || c.id > found.id {
			found = c
		}
	}
	if conn.key.private() || !conn.mixed {
		return found
	}
	if running == 1 && found.session.LogLevel != "" && conn.personal() {
		return found
	}
	return nil
}

func (conn *connection) handleNotification(m *wire.Message, via *call) {
	for _, list := range model.ListKinds {
		if m.Method == "notifications/"+list.Word+"/list_changed" {
			conn.relistSoon(list.Kind)
			return
		}
	}
	switch m.Method {
	case "notifications/progress":
		conn.deliver(m, conn.callWith(wire.Member(m.Params.Raw, "progressToken")))
	case "notifications/resources/updated":
		conn.updated(m)
	case "notifications/subscriptions/acknowledged":
		if via == nil {
			via = conn.callWith(wire.Member(m.Params.Meta, wire.MetaSubscription))
		}
		if via != nil && via.acknowledged != nil {
			via.acknowledged()
		}
	case "notifications/cancelled":
		id := wire.Member(m.Params.Raw, "requestId")
		c := conn.callWith(id)
		if c != nil && c.acknowledged != nil {
			conn.finish(c, nil, model.Problemf("upstream.subscription_ended", "ended the subscription"))
		}
		conn.closeServerRequest(id)
	default:
		c := conn.callFor(via)
		switch {
		case c != nil && c.Client != nil:
			conn.deliver(m, c)
		case conn.session.Notify != nil:
			conn.session.Notify(m.Method, m.Params.Raw)
		case m.Method == "notifications/message":
			conn.upstream.output.add(string(m.Params.Raw))
		}
	}
}

// deliver hands a notification to a call's client. Where all calls share one reader it is queued,
// so that a slow client holds up no other.
func (conn *connection) deliver(m *wire.Message, c *call) {
	if c == nil || c.Client == nil {
		return
	}
	if _, ownStream := conn.transport.(*streamable); ownStream {
		c.relay(m)
		return
	}
	conn.mu.Lock()
	defer conn.mu.Unlock()
	if conn.calls[c.id] == c {
		c.enqueue(m)
	}
	c.signal()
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

// handleRequest answers a request of the server's, from the client whose call caused it.
func (conn *connection) handleRequest(m *wire.Message, via *call) {
	c := conn.callFor(via)
	ctx, cancel := context.WithCancel(conn.ctx)
	conn.mu.Lock()
	defer conn.mu.Unlock()
	if len(conn.serverRequests) >= maxServerRequests || conn.serverRequests[string(m.ID)] != nil {
		cancel()
		return
	}
	conn.serverRequests[string(m.ID)] = cancel
	go func() {
		result, err := conn.answer(ctx, m, c)
		withdrawn := ctx.Err() != nil
		defer conn.closeServerRequest(m.ID)
		if withdrawn {
			return
		}
		reply := wire.AppendID(append([]byte(wire.ResultStart), result...), m.ID)
		if refusal, fromServer := errors.AsType[*wire.Error](err); fromServer {
			reply = wire.AppendError(nil, m.ID, refusal)
		} else if err != nil {
			reply = wire.AppendError(nil, m.ID, wire.Errorf(wire.InternalError, "%v", err))
		}
		ctx, cancel := context.WithTimeout(conn.ctx, conn.upstream.timeout)
		defer cancel()
		_ = conn.transport.send(ctx, wire.OneLine(reply), nil) // The call that waits on it will time out.
	}()
}

func (conn *connection) answer(ctx context.Context, m *wire.Message, c *call) (jsontext.Value, error) {
	if m.Method == "ping" {
		return jsontext.Value("{}"), nil
	}
	if wire.Member(jsontext.Value(conn.key.capabilities), capabilityFor[m.Method]) == nil {
		return nil, wire.Errorf(wire.MethodNotFound, "Method not found: this client does not take %.100s", m.Method)
	}
	if c == nil || c.Client == nil {
		return nil, wire.Errorf(wire.InvalidRequest,
			"Invalid Request: the client can be asked only during one of its calls")
	}
	waiting := budget.Queue{Principal: c.memory.Owner()}
	if !waiting.Add(len(m.Params.Raw)) {
		return nil, wire.Errorf(wire.InternalError, "too much is waiting for the client already")
	}
	defer waiting.Clear()
	c.awaitingClient.Add(1)
	defer func() {
		c.awaitingClient.Add(-1)
		c.extend(c.timeout)
	}()
	return c.Client.Request(ctx, m.Method, m.Params.Raw)
}

func (conn *connection) closeServerRequest(id jsontext.Value) {
	conn.mu.Lock()
	defer conn.mu.Unlock()
	if cancel := conn.serverRequests[string(id)]; cancel != nil {
		cancel()
		delete(conn.serverRequests, string(id))
	}
}
