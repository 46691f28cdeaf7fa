package httptool

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

// Fetch reads a document at a URL as a tool would: decompressed, in UTF-8, and within the same limits.
func Fetch(ctx context.Context, client *backend.Client, address string) ([]byte, error) {
	return FetchRoute(ctx, client, model.RouteRule{URL: address})
}

// FetchRoute is Fetch with a rule's headers and certificates.
func FetchRoute(ctx context.Context, client *backend.Client, rule model.RouteRule) ([]byte, error) {
	// The rule names no service, so it needs no directory.
	tool, err := New(client, nil, &op.Info{}, "", rule)
	if err != nil {
		return nil, err
	}
	result, err := tool.Run(ctx, &op.Call{Arguments: jsontext.Value("{}")})
	if err != nil {
		return nil, err
	}
	defer result.Release()
	return bytes.Clone(result.(*reply).body), nil
}
