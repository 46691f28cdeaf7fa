package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/valyala/fasthttp"
)

// Every gateway offers the same tools, with this schema, in front of the same API.
const (
	toolDescription = "Search the orders of a customer, newest first, and return each with its lines and state."
	toolSchema      = `{"type":"object","properties":{` +
		`"customer":{"type":"string","description":"The customer's id.","minLength":1},` +
		`"query":{"type":"string","description":"Words to look for in the order."},` +
		`"state":{"type":"string","description":"Only orders in this state.","enum":["open","paid","shipped"]},` +
		`"limit":{"type":"integer","description":"The most orders to return.","minimum":1,"maximum":1000},` +
		`"archived":{"type":"boolean","description":"Also search archived orders."},` +
		`"tags":{"type":"array","description":"Only orders with all these tags.","items":{"type":"string"}}` +
		`},"required":["customer","query"]}`
	toolArguments = `{"customer":"c-20481","query":"blue kettle","state":"paid","limit":20,"archived":false,"tags":["gift","eu"]}`
)

func toolName(i int) string { return fmt.Sprintf("search_orders_%04d", i) }

// replies are the API's answers, by path.
var replies = map[string]string{"/small": orders(200), "/large": orders(64 << 10)}

// orders is ordinary API JSON, about one byte in eight a quote, of nearly size bytes.
func orders(size int) string {
	var rows []string
	for length := 0; ; {
		row := fmt.Sprintf(`{"id":%d,"customer":"c-20481","state":"paid","total":%d.50,"tags":["gift","eu"],`+
			`"item":"Blue kettle, 1.7 litres","note":"Leave it with the neighbour at number %d if nobody is at home."}`,
			2005000002+len(rows), 20+len(rows), 1+len(rows))
		if length += len(row) + 1; length > size {
			return "[" + strings.Join(rows, ",") + "]"
		}
		rows = append(rows, row)
	}
}

func init() { roles["api"] = serveAPI }

func serveAPI(address string, _ []string) error {
	return fasthttp.ListenAndServe(address, func(call *fasthttp.RequestCtx) {
		reply, known := replies[string(call.Path())]
		if !known || !bytes.Contains(call.PostBody(), []byte(`"blue kettle"`)) {
			call.Error("the arguments did not arrive", fasthttp.StatusBadRequest)
			return
		}
		call.SetContentType("application/json")
		call.SetBodyString(reply)
	})
}
