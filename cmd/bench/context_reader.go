package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tiktoken-go/tokenizer/codec"
)

// arguments are those of any tool.
type arguments map[string]any

// need is an operation that a task wants, and the words with which a model might look for it, in turn.
type need struct {
	tool    string
	queries []string
}

// reader stands for a model in one conversation, and counts what it is shown. It calls only tools that it
// was shown, with arguments that their schemas name. Its first failure is kept in err, and stops it.
type reader struct {
	ctx       context.Context
	session   *mcp.ClientSession
	tokenizer *codec.Codec
	// listed and found hold input schemas by the tool's name.
	listed, found map[string]gjson.Result
	err           error

	listTokens, searchTokens, resultTokens, calls int
}

func newReader(ctx context.Context, url string, tokenizer *codec.Codec) (*reader, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: url, DisableStandaloneSSE: true},
		&mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	if err != nil {
		return nil, err
	}
	r := &reader{
		ctx: ctx, session: session, tokenizer: tokenizer,
		listed: map[string]gjson.Result{}, found: map[string]gjson.Result{},
	}
	r.count(&r.listTokens, session.InitializeResult().Instructions)
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		// Clients give a model these three members and no others.
		shown, err := json.Marshal(mcp.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema,
		})
		if err != nil {
			return nil, err
		}
		r.count(&r.listTokens, string(shown))
		r.listed[tool.Name] = gjson.GetBytes(shown, "inputSchema")
	}
	return r, r.err
}

func (r *reader) count(total *int, text string) {
	if r.err != nil {
		return
	}
	var tokens int
	tokens, r.err = r.tokenizer.Count(text)
	*total += tokens
}

func (r *reader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) checkArguments(tool string, schema gjson.Result, args arguments) {
	for name := range args {
		if !schema.Get("properties." + name).Exists() {
			r.failf("no argument %s of %s was shown", name, tool)
		}
	}
}

// callListed counts every text item of the result, but not structuredContent, and returns the first.
func (r *reader) callListed(total *int, tool string, args arguments) gjson.Result {
	r.checkArguments(tool, r.listed[tool], args)
	if r.err != nil {
		return gjson.Result{}
	}
	r.calls++
	result, err := r.session.CallTool(r.ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		r.failf("%s: %w", tool, err)
		return gjson.Result{}
	}
	var texts []string
	for _, item := range result.Content {
		if text, ok := item.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
			r.count(total, text.Text)
		}
	}
	if result.IsError {
		r.failf("%s %v: %s", tool, args, texts)
	}
	if len(texts) == 0 {
		return gjson.Result{}
	}
	return gjson.Parse(texts[0])
}

// member unwraps a list that one of the servers puts in an object.
func member(result gjson.Result, name string) []gjson.Result {
	if result.IsObject() {
		result = result.Get(name)
	}
	return result.Array()
}

// call searches for a tool unless it has been shown, and runs it.
func (r *reader) call(n need, args arguments) gjson.Result {
	if r.listed[n.tool].Exists() {
		return r.callListed(&r.resultTokens, n.tool, args)
	}
	for _, query := range n.queries {
		if r.found[n.tool].Exists() {
			break
		}
		for _, tool := range member(r.callListed(&r.searchTokens, "search_tools", arguments{"query": query}), "tools") {
			r.found[tool.Get("name").Str] = tool.Get("inputSchema")
		}
	}
	if !r.found[n.tool].Exists() {
		r.failf("searching for %q did not show %s", n.queries, n.tool)
	}
	r.checkArguments(n.tool, r.found[n.tool], args)
	return r.callListed(&r.resultTokens, "call_tool", arguments{"name": n.tool, "arguments": args})
}

// list calls a tool that gives a list. If that is cut, it reads the given fields of the rest, as the hint says.
func (r *reader) list(n need, args arguments, fields ...string) []gjson.Result {
	page := r.call(n, args)
	id := page.Get("result_id")
	if !id.Exists() {
		return member(page, "result")
	}
	items := page.Get("items").Array()
	for _, field := range fields {
		outlined := strings.Contains(page.Get("field_sizes").Raw, `"`+field+`"`)
		if !outlined && !page.Get("items.0."+field).Exists() {
			r.failf("no field %s of %s was shown", field, n.tool)
		}
	}
	for int64(len(items)) < page.Get("total").Int() {
		page = r.callListed(&r.resultTokens, "read_result",
			arguments{"id": id.Str, "fields": fields, "offset": len(items)})
		more := page.Get("items").Array()
		if len(more) == 0 {
			r.failf("read_result gave no items: %s", page)
			break
		}
		items = append(items, more...)
	}
	return items
}
