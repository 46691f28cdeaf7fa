package backend

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Fetch reads a document at a URL, under the rules and limits of any other call.
func (c *Client) Fetch(ctx context.Context, address string) ([]byte, error) {
	return c.request(ctx, model.RouteRule{URL: address}, jsontext.Value("{}"))
}

// request makes one call of Catflap's own, and returns the body of a 2xx reply.
func (c *Client) request(ctx context.Context, rule model.RouteRule, arguments jsontext.Value) ([]byte, error) {
	tool, err := c.HTTPTool(&op.Info{}, "", rule)
	if err != nil {
		return nil, err
	}
	result, err := tool.Run(ctx, &op.Call{Arguments: arguments})
	if err != nil {
		return nil, err
	}
	defer result.Release()
	return bytes.Clone(result.(*reply).body), nil
}
