package mcp

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// method appends its result to the request's reply, or returns an error.
type method struct {
	run func(*request) error
	// era is the only one that has the method, or zero when both do.
	era wire.Era
	// listens marks a request that stays open to carry notifications.
	listens bool
	// broadcast marks a request that changes a session's state, which every node must learn of.
	broadcast bool
	// instant marks a request that waits for nothing, and so is not worth making cancellable.
	instant bool
}

// methods is the one table of what a client may ask, whatever its transport.
var methods = map[string]method{
	"initialize":               {run: initialize, era: wire.HandshakeEra},
	"ping":                     {run: acknowledge, era: wire.HandshakeEra},
	"logging/setLevel":         {run: setLogLevel, era: wire.HandshakeEra, broadcast: true},
	"server/discover":          {run: discover, era: wire.StatelessEra},
	"subscriptions/listen":     {run: subscribe, era: wire.StatelessEra, listens: true},
	"tools/list":               {run: listTools, instant: true},
	"tools/call":               {run: callTool},
	"resources/list":           {run: listResources},
	"resources/templates/list": {run: listTemplates},
	"prompts/list":             {run: listPrompts},
	"resources/read":           {run: readResource},
	"prompts/get":              {run: getPrompt},
	"completion/complete":      {run: completeArgument},
	"resources/subscribe":      {run: subscribeToResource, era: wire.HandshakeEra, broadcast: true},
	"resources/unsubscribe":    {run: unsubscribeFromResource, era: wire.HandshakeEra, broadcast: true},
}

// Members that stateless revisions add to results. A list depends on the key and may change at
// any moment, so clients are told not to cache it.
const (
	complete  = `,"resultType":"complete"`
	cacheable = complete + `,"ttlMs":0,"cacheScope":"private"`
)

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func (g *Gateway) identity() implementation { return implementation{"r-nacos-mcp-server", g.Version} }

type listCapability struct {
	ListChanged bool `json:"listChanged"`
}

type capabilities struct {
	Experimental struct{}       `json:"experimental"`
	Prompts      listCapability `json:"prompts"`
	Resources    struct {
		Subscribe   bool `json:"subscribe"`
		ListChanged bool `json:"listChanged"`
	} `json:"resources"`
	Tools       listCapability `json:"tools"`
	Logging     *struct{}      `json:"logging,omitzero"`
	Completions *struct{}      `json:"completions,omitzero"`
	Extensions  jsontext.Value `json:"extensions,omitzero"`
}

func (r *request) serverCapabilities() capabilities {
	server := r.key.Server
	canStream := r.out != nil
	c := capabilities{Tools: listCapability{ListChanged: canStream}}
	c.Prompts.ListChanged = canStream && server.Federates()
	c.Resources.ListChanged = c.Prompts.ListChanged
	c.Resources.Subscribe = canStream && server.Offers("resources", "subscribe")
	if server.Offers("logging") {
		c.Logging = &struct{}{}
	}
	if server.Offers("completions") {
		c.Completions = &struct{}{}
	}
	if server.Offers("extensions", wire.AppsExtension) {
		c.Extensions = jsontext.Value(wire.AppsOnly)
	}
	return c
}

func initialize(r *request) error {
	agreed, err := handshakeOf(r.message)
	if err != nil {
		return err
	}
	return r.encode(struct {
		Revision     wire.Revision  `json:"protocolVersion"`
		Capabilities capabilities   `json:"capabilities"`
		ServerInfo   implementation `json:"serverInfo"`
		Instructions string         `json:"instructions,omitzero"`
	}{agreed.Revision, r.serverCapabilities(), r.gateway.identity(), r.key.Instructions()}, "")
}

func discover(r *request) error {
	type meta struct {
		ServerInfo implementation `json:"io.modelcontextprotocol/serverInfo"`
	}
	return r.encode(struct {
		Revisions    []wire.Revision `json:"supportedVersions"`
		Capabilities capabilities    `json:"capabilities"`
		Meta         meta            `json:"_meta"`
		Instructions string          `json:"instructions,omitzero"`
	}{wire.Revisions, r.serverCapabilities(), meta{r.gateway.identity()}, r.key.Instructions()}, cacheable)
}

func acknowledge(r *request) error {
	r.reply.write("{}")
	return nil
}

// list answers with an array that is already encoded.
func (r *request) list(member string, items []byte) {
	r.reply.write(`{"`)
	r.reply.write(member)
	r.reply.write(`":`)
	r.reply.share(items)
	r.reply.write("}")
	r.finish(cacheable)
}

func (r *request) encode(result any, statelessMembers string) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	r.reply.bytes = append(r.reply.bytes, encoded...)
	r.finish(statelessMembers)
	return nil
}

func (r *request) finish(statelessMembers string) {
	if r.stateless {
		r.reply.addMembers(statelessMembers)
	}
}
