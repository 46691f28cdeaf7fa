package catalog

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const defaultFound = 5

// The two tools that stand for all the others on a server with ToolSearch.
var (
	searchToolsInfo = &op.Info{
		Name: "search_tools", Scope: model.ToolsCall, Annotations: model.Annotations{ReadOnly: new(true), OpenWorld: new(false)},
		Description: "Find this server's tools, which are too many to list. Returns the best matches with their input schemas; " +
			"run one with call_tool. If none fits, try other words, or leave out the query to page through them all.",
		Schema: op.NewSchema(jsontext.Value(`{"type":"object","properties":{` +
			`"query":{"type":"string","description":"What you want to do, in a few words, or a tool's name."},` +
			`"limit":{"type":"integer","minimum":1,"maximum":50,"default":` + strconv.Itoa(defaultFound) + `},` +
			`"offset":{"type":"integer","minimum":0,"maximum":1000000,"description":"The nextOffset of the previous page."}` +
			`},"additionalProperties":false}`)),
	}
	callToolInfo = &op.Info{
		Name: "call_tool", Scope: model.ToolsCall,
		Description: "Run a tool that search_tools found, and get its result.",
		Schema: op.NewSchema(jsontext.Value(`{"type":"object","properties":{` +
			`"name":{"type":"string","description":"The tool's name."},` +
			`"arguments":{"type":"object","additionalProperties":true,"description":"All of the tool's arguments, as its inputSchema describes them."}` +
			`},"required":["name"],"additionalProperties":false}`)),
	}
)

var searchListing = sync.OnceValue(func() jsontext.Value {
	find, _ := searchToolsInfo.Listing() // Both are constants.
	call, _ := callToolInfo.Listing()
	return append(appendItem(appendItem(jsontext.Value("["), find), call), ']')
})

// Reserves reports whether a name is that of search_tools or call_tool, and the server lists those.
// A tool of the release that has such a name is reached through call_tool, like any other.
func (s *LiveServer) Reserves(name string) bool {
	return s.ToolSearch && (name == searchToolsInfo.Name || name == callToolInfo.Name)
}

// Called finds the tool of the release that a tools/call would run, if there is one.
func (s *LiveServer) Called(name string, arguments jsontext.Value) (op.Bound, bool) {
	if !s.Reserves(name) {
		return s.Tool(name)
	}
	tool, _, found := s.unwrap(name, arguments)
	return tool, found
}

// unwrap finds nothing in a call that call_tool's schema refuses, so that no argument is ever dropped.
func (s *LiveServer) unwrap(name string, wrapper jsontext.Value) (tool op.Bound, arguments jsontext.Value, found bool) {
	if name != callToolInfo.Name {
		return tool, nil, false
	}
	for member, value := range wire.Members(wrapper) {
		switch kind := value.Kind(); {
		case member == "name":
			tool, found = s.Tool(wire.Text(value))
		case member == "arguments" && (kind == '{' || kind == 'n'):
			arguments = value
		default:
			return tool, nil, false
		}
	}
	return tool, arguments, found
}

// Redirect rewrites a call of a name that the server Reserves, and returns the tool for the guard.
// That of call_tool is the inner tool, which is thus checked, limited and logged once, as itself.
func (s *LiveServer) Redirect(name string, call *op.Call) op.Bound {
	if tool, arguments, found := s.unwrap(name, call.Arguments); found {
		call.Arguments = arguments
		return tool
	}
	// The two are open to every key. Its own rights decide what it finds.
	rights, admitted := call.Caller, *call.Caller
	admitted.Scopes, admitted.Tools = model.Scopes{model.ToolsCall}, nil
	if call.Caller = &admitted; name == callToolInfo.Name {
		return op.Bound{Tool: missedCall{}}
	}
	return op.Bound{Tool: toolFinder{s, rights}}
}

// missedCall is call_tool when it leads to no tool. The guard explains arguments of the wrong shape.
type missedCall struct{}

func (missedCall) Info() *op.Info { return callToolInfo }

func (missedCall) Run(_ context.Context, call *op.Call) (op.Result, error) {
	return nil, model.Errorf(model.UnknownTool, "registry.there_no_tool_named", "there is no tool named %.100q; find one with search_tools", wire.Text(wire.Member(call.Arguments, "name")))
}

// toolFinder is search_tools for one caller.
type toolFinder struct {
	server *LiveServer
	rights *op.Caller
}

type foundTools struct {
	Tools      []jsontext.Value `json:"tools"`
	NextOffset int              `json:"nextOffset,omitzero"`
}

func (toolFinder) Info() *op.Info { return searchToolsInfo }

func (f toolFinder) Run(_ context.Context, call *op.Call) (op.Result, error) {
	// JSON Schema counts 5.0 as an integer.
	in := struct {
		Query  string  `json:"query"`
		Limit  float64 `json:"limit"`
		Offset float64 `json:"offset"`
	}{Limit: defaultFound}
	if err := json.Unmarshal(call.Arguments, &in); err != nil {
		return nil, model.Errorf(model.InvalidInput, "registry.arguments_cannot_read", "the arguments cannot be read: %v", err)
	}
	f.server.Freshen()
	set, first, end := f.server.tools, int(in.Offset), int(in.Offset+in.Limit)
	places := set.find(strings.TrimSpace(in.Query), min(end+1, len(set.list)), func(at int) bool { return f.server.shows(f.rights, set.list[at].Info()) })
	var found foundTools
	if len(places) > end {
		places, found.NextOffset = places[:end], end
	}
	for _, at := range places[min(first, len(places)):] {
		found.Tools = append(found.Tools, set.listings[at])
	}
	return op.Output{Value: found}, nil
}

// toolIndex is built at the first search. Its ids are places in the tool set's list.
type toolIndex struct {
	once sync.Once
	*search.Memory
}

// find gives the places of the best tools that keep accepts. A tool's exact name comes first, and no query matches all.
func (set *toolSet) find(query string, limit int, keep func(at int) bool) (places []int) {
	for at := 0; at < len(set.list) && len(places) < limit; at++ {
		if (query == "" || set.list[at].Info().Name == query) && keep(at) {
			places = append(places, at)
		}
	}
	if query == "" || limit == 0 {
		return places
	}
	set.index.once.Do(func() { set.index.Memory = search.NewMemory(set.items()) })
	placeOf := func(id string) int {
		at, _ := strconv.Atoi(id) // items wrote it.
		return at
	}
	named := slices.Clone(places)
	for _, hit := range set.index.Search(search.Parse(query), limit, func(id string) bool { return keep(placeOf(id)) }) {
		if at := placeOf(hit.ID); !slices.Contains(named, at) {
			places = append(places, at)
		}
	}
	return places
}

// items describes each tool by its name, title and description, and the names of its arguments.
func (set *toolSet) items() []search.Item {
	items := make([]search.Item, len(set.list))
	for at, tool := range set.list {
		info := tool.Info()
		words := []string{wire.Text(wire.Member(info.Verbatim, "title")), info.Annotations.Title, info.Description}
		for argument := range wire.Members(wire.Member(info.Schema.JSON(), "properties")) {
			words = append(words, argument)
		}
		items[at] = search.Item{ID: strconv.Itoa(at), Title: info.Name, Body: strings.Join(words, " ")}
	}
	return items
}
