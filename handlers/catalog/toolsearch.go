package catalog

import (
	"context"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const defaultFound = 5

// The two tools that stand for all the others on a server with ToolSearch.
var (
	searchToolsInfo = &op.Info{
		Name: "search_tools", Scope: model.ToolsCall,
		Annotations: model.Annotations{ReadOnly: new(true), OpenWorld: new(false)},
		Description: "Find this server's tools, which are too many to list. " +
			"Returns the best matches with their input schemas; " +
			"run one with call_tool. If none fits, try other words, or leave out the query to page through them all.",
		Schema: op.NewSchema(jsontext.Value(`{"type":"object","properties":{` +
			`"query":{"type":"string","description":"What you want to do, in a few words, or a tool's name."},` +
			`"limit":{"type":"integer","minimum":1,"maximum":50,"default":` + strconv.Itoa(defaultFound) + `},` +
			`"offset":{"type":"integer","minimum":0,"maximum":1000000,` +
			`"description":"The nextOffset of the previous page."}` +
			`},"additionalProperties":false}`)),
	}
	callToolInfo = &op.Info{
		Name: "call_tool", Scope: model.ToolsCall,
		Description: "Run a tool that search_tools found, and get its result.",
		Schema: op.NewSchema(jsontext.Value(`{"type":"object","properties":{` +
			`"name":{"type":"string","description":"The tool's name."},` +
			`"arguments":{"type":"object","additionalProperties":true,` +
			`"description":"All of the tool's arguments, as its inputSchema describes them."}` +
			`},"required":["name"],"additionalProperties":false}`)),
	}
)

var searchListing = sync.OnceValue(func() jsontext.Value {
	find, _ := searchToolsInfo.Listing() // Both are constants.
	call, _ := callToolInfo.Listing()
	return append(appendItem(appendItem(jsontext.Value("["), find), call), ']')
})

// Reserves reports whether a name is that of search_tools, call_tool or read_result, and the server lists it.
// A tool of the release that has one of the first two names is reached through call_tool, like any other.
func (s *LiveServer) Reserves(name string) bool {
	return s.isReader(name) || (s.ToolSearch && (name == searchToolsInfo.Name || name == callToolInfo.Name))
}

// Called finds the tool of the release that a tools/call would run, if there is one.
func (s *LiveServer) Called(name string, arguments jsontext.Value) (op.Bound, bool) {
	if !s.Reserves(name) {
		return s.Tool(name)
	}
	tool, _, found := s.unwrap(name, arguments)
	return tool, found
}

// unwrap reads the inner tool and its arguments out of a call of call_tool. It finds nothing if the call
// has any other member, so that a misplaced argument is reported and not dropped.
func (s *LiveServer) unwrap(name string, wrapper jsontext.Value) (tool op.Bound, arguments jsontext.Value, found bool) {
	if name != callToolInfo.Name {
		return tool, nil, false
	}
	for member, value := range wire.Members(wrapper) {
		kind := value.Kind()
		switch {
		case member == "name":
			tool, found = s.Tool(wire.Text(value))
			// A host can keep its model from such a tool only when it is called by its own name.
			found = found && (!s.tools.hasAppTools || !tool.Info().ForAppsAlone())
		case member == "arguments" && (kind == '{' || kind == 'n'):
			arguments = value
		default:
			return tool, nil, false
		}
	}
	return tool, arguments, found
}

// Redirect rewrites a call of a name that the server Reserves, and returns the tool for the guard.
// For call_tool that is the inner tool, which is thus checked, limited and logged once, as itself.
func (s *LiveServer) Redirect(name string, call *op.Call) op.Bound {
	if tool, arguments, found := s.unwrap(name, call.Arguments); found {
		call.Arguments = arguments
		name = tool.Info().Name
		if !s.isReader(name) {
			return tool
		}
	}
	// Every key may call these three tools, but a search finds only what the key's real rights allow.
	rights := call.Caller
	widened := *rights
	widened.Scopes = model.Scopes{model.ToolsCall}
	widened.Rights = op.Rights{}
	call.Caller = &widened
	switch name {
	case callToolInfo.Name:
		return op.Bound{Tool: missedCall{}}
	case searchToolsInfo.Name:
		return op.Bound{Tool: toolFinder{s, rights}, Budget: s.budget}
	default:
		return op.Bound{Tool: &resultReader{s.reader.info, s, rights}}
	}
}

// missedCall is call_tool when it leads to no tool. The guard explains arguments of the wrong shape.
type missedCall struct{}

func (missedCall) Info() *op.Info { return callToolInfo }

func (missedCall) Run(_ context.Context, call *op.Call) (op.Result, error) {
	return nil, model.Errorf(model.UnknownTool, "catalog.tool_not_found",
		"there is no tool named %.100q; find one with search_tools", wire.Text(wire.Member(call.Arguments, "name")))
}

// toolFinder is search_tools for one caller.
type toolFinder struct {
	server *LiveServer
	rights *op.Caller
}

type foundTools struct {
	Tools      []jsontext.Value `json:"tools"`
	NextOffset int              `json:"nextOffset,omitzero"`
	Warning    string           `json:"warning,omitzero"`
}

func (toolFinder) Info() *op.Info { return searchToolsInfo }

func (f toolFinder) Run(ctx context.Context, call *op.Call) (op.Result, error) {
	// JSON Schema counts 5.0 as an integer.
	in := struct {
		Query  string  `json:"query"`
		Limit  float64 `json:"limit"`
		Offset float64 `json:"offset"`
	}{Limit: defaultFound}
	if err := json.Unmarshal(call.Arguments, &in); err != nil {
		return nil, unreadableArguments(err)
	}
	f.server.Freshen()
	set := f.server.tools
	first, end := int(in.Offset), int(in.Offset+in.Limit)
	shown := func(at int) bool {
		info := set.list[at].Info()
		forPages := set.hasAppTools && info.ForAppsAlone()
		return !forPages && f.server.shows(f.rights, info)
	}
	query := strings.TrimSpace(in.Query)
	understood, err := set.meaning.Understand(ctx, f.server.Namespace, query)
	if err != nil {
		return nil, err
	}
	places := set.find(query, understood, min(end+1, len(set.list)), shown)
	found := foundTools{Warning: understood.Warning.Text}
	if len(places) > end {
		places = places[:end]
		found.NextOffset = end
	}
	for _, at := range places[min(first, len(places)):] {
		found.Tools = append(found.Tools, f.server.listingAt(at))
	}
	fitting := f.server.fitting(found.Tools)
	if fitting < len(found.Tools) {
		found.Tools = found.Tools[:fitting]
		found.NextOffset = first + fitting
	}
	return op.Output{Value: found}, nil
}
