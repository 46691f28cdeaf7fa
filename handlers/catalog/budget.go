package catalog

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/shape"
	"github.com/catflap/catflap/handlers/wire"
)

const readResultName = "read_result"

var readResultSchema = op.NewSchema(jsontext.Value(`{"type":"object","properties":{` +
	`"id":{"type":"string","maxLength":100,"description":"The result_id."},` +
	`"path":{"type":"string","maxLength":1000,` +
	`"description":"A part, such as items.3.body, or . for the whole. By default its main list or text."},` +
	`"fields":{"type":"array","items":{"type":"string"},"description":"What to keep of each item, such as user.login."},` +
	`"grep":{"type":"string","maxLength":200,"description":"Only items or lines with this plain text, in any case."},` +
	`"offset":{"type":"integer","minimum":0,"maximum":1000000000,"description":"A next_offset."},` +
	`"limit":{"type":"integer","minimum":1,"maximum":1000000000,"description":"Most items, or characters of a text."}` +
	`},"required":["id"],"additionalProperties":false}`))

// resultReader is read_result on one server.
type resultReader struct {
	info   op.Info
	server *LiveServer
	// rights, unless nil, are the caller's own, where the call comes with wider ones.
	rights *op.Caller
}

// applyBudget gives a server that has a budget its read_result.
func (s *LiveServer) applyBudget() {
	if s.ResultBudget == 0 {
		return
	}
	name := readResultName
	for s.tools.byName[name] != nil { // An upstream may be another Catflap.
		name += "_2"
	}
	s.budget = &shape.Budget{
		Characters: s.ResultBudget, Store: resultStore{Results: s.tools.results}, ServerID: s.ID, Reader: name,
	}
	s.reader = &resultReader{server: s, info: op.Info{
		Name: name, Scope: model.ToolsCall, Schema: readResultSchema,
		Annotations: model.Annotations{ReadOnly: new(true), OpenWorld: new(false)},
		Description: "Read more of a large result that came with a result_id, without calling its tool again. " +
			"Narrow it with fields or grep, or page through it with offset.",
		// The log may have been right not to keep the result that this reads.
		Unlogged: true,
	}}
}

func (s *LiveServer) isReader(name string) bool { return s.reader != nil && name == s.reader.info.Name }

// withReader adds read_result to a finished list of tools.
func (s *LiveServer) withReader(list jsontext.Value) jsontext.Value {
	if s.reader == nil {
		return list
	}
	listing, _ := s.reader.info.Listing() // It is a constant but for its name.
	open := list[: len(list)-1 : len(list)-1]
	return append(appendItem(open, listing), ']')
}

// budgeted takes away an outputSchema, which a client would hold the first page of a large result to.
func (s *LiveServer) budgeted(listing jsontext.Value) jsontext.Value {
	if s.budget == nil || wire.Member(listing, "outputSchema") == nil {
		return listing
	}
	return wire.WithMember(listing, "outputSchema", nil)
}

// fitting is how many of the tools that a search found are within the budget. It is at least one.
func (s *LiveServer) fitting(found []jsontext.Value) int {
	if s.budget == nil {
		return len(found)
	}
	room := s.budget.Characters - len(`{"ok":true,"tools":[],"nextOffset":1000000}`)
	for i, listing := range found {
		room -= utf8.RuneCount(listing) + len(",")
		if room < 0 {
			return max(i, 1)
		}
	}
	return len(found)
}

func (r *resultReader) Info() *op.Info { return &r.info }

func (r *resultReader) Run(ctx context.Context, call *op.Call) (op.Result, error) {
	// JSON Schema counts 5.0 as an integer.
	var in struct {
		ID     string   `json:"id"`
		Path   string   `json:"path"`
		Fields []string `json:"fields"`
		Grep   string   `json:"grep"`
		Offset float64  `json:"offset"`
		Limit  float64  `json:"limit"`
	}
	if err := json.Unmarshal(call.Arguments, &in); err != nil {
		return nil, unreadableArguments(err)
	}
	fields, err := shape.ParseFields(in.Fields)
	if err != nil {
		return nil, err
	}
	rights := cmp.Or(r.rights, call.Caller)
	readable := *r.server.budget
	readable.Store = resultStore{r.server.tools.results, func(tool string) bool { return r.server.gives(rights, tool) }}
	page, err := readable.Read(ctx, call.Caller.Principal, in.ID, shape.Query{
		Path: in.Path, Fields: fields, Grep: in.Grep, Offset: int(in.Offset), Limit: int(in.Limit),
	})
	return op.Text(page), err
}

// gives reports whether a caller could get a result from the tool of an origin now. A person's results
// are common to all their keys and clients, which may have fewer rights, and outlive a denial.
func (s *LiveServer) gives(caller *op.Caller, origin string) bool {
	return origin == searchToolsInfo.Origin.String() || slices.ContainsFunc(s.tools.infos, func(tool *op.Info) bool {
		return tool.Origin.String() == origin && s.shows(caller, tool)
	})
}

func unreadableArguments(err error) error {
	return model.Errorf(model.InvalidInput, "catalog.arguments_unreadable", "the arguments cannot be read: %v", err)
}

// resultStore counts a result that is read against the caller's share of memory.
type resultStore struct {
	*db.Results
	// mayRead is asked about the tool that gave a result. Only Find needs it.
	mayRead func(tool string) bool
}

func (s resultStore) Find(ctx context.Context, key model.ResultKey) (model.StoredResult, error) {
	found, err := s.Results.Find(ctx, key, func(size int) error { return budget.From(ctx).Expect(ctx, size) })
	if err == nil && !s.mayRead(found.Tool) {
		return model.StoredResult{}, model.ResultGone()
	}
	return found, err
}
