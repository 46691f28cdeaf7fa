package mcp

import (
	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/wire"
)

// era says which revisions have a method. The zero era is all of them.
type era int

const (
	handshakeEra era = iota + 1
	statelessEra
)

func eraOf(stateless bool) era {
	if stateless {
		return statelessEra
	}
	return handshakeEra
}

// method appends its result to the request's reply, or returns an error.
type method struct {
	run func(*request) error
	era era
	// listens marks a request that stays open to carry notices.
	listens bool
}

// methods is the one table of what a client may ask, whatever its transport.
var methods = map[string]method{
	"initialize":               {run: initialize, era: handshakeEra},
	"ping":                     {run: acknowledge, era: handshakeEra},
	"logging/setLevel":         {run: acknowledge, era: handshakeEra},
	"server/discover":          {run: discover, era: statelessEra},
	"subscriptions/listen":     {run: subscribe, era: statelessEra, listens: true},
	"tools/list":               {run: listTools},
	"tools/call":               {run: callTool},
	"resources/list":           {run: emptyList("resources")},
	"resources/templates/list": {run: emptyList("resourceTemplates")},
	"prompts/list":             {run: emptyList("prompts")},
	"resources/read":           {run: readResource},
	"prompts/get":              {run: getPrompt},
}

// Members that stateless revisions add to results. A list depends on the key and may change at
// any moment, so nobody is invited to keep it.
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
	Tools listCapability `json:"tools"`
}

func (r *request) serverCapabilities() capabilities {
	return capabilities{Tools: listCapability{ListChanged: r.out != nil}}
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
	}{agreed.Revision, r.serverCapabilities(), r.gateway.identity()}, "")
}

func discover(r *request) error {
	type meta struct {
		ServerInfo implementation `json:"io.modelcontextprotocol/serverInfo"`
	}
	return r.encode(struct {
		Revisions    []wire.Revision `json:"supportedVersions"`
		Capabilities capabilities    `json:"capabilities"`
		Meta         meta            `json:"_meta"`
	}{wire.Revisions, r.serverCapabilities(), meta{r.gateway.identity()}}, cacheable)
}

func acknowledge(r *request) error {
	r.reply.write("{}")
	return nil
}

func emptyList(member string) func(*request) error {
	return func(r *request) error {
		r.list(member, []byte("[]"))
		return nil
	}
}

func readResource(r *request) error {
	code := wire.ResourceNotFound
	if r.stateless {
		code = wire.InvalidParams
	}
	return wire.Errorf(code, "Resource not found: %.200s", r.message.Params.URI)
}

func getPrompt(r *request) error {
	return wire.Errorf(wire.InvalidParams, "Unknown prompt: %.100s", r.message.Params.Name)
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
