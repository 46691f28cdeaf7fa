package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"time"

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
	toolArguments = `{"customer":"c-20481","query":"blue kettle","state":"paid",` +
		`"limit":20,"archived":false,"tags":["gift","eu"]}`
)

func toolName(i int) string { return fmt.Sprintf("search_orders_%04d", i) }

// input is a schema, arguments that fit it, and a part of them that shows that they arrived.
type input struct{ schema, arguments, proof string }

// inputOf is the input of the tools that lead to a path or URL of the API.
func inputOf(target string) input {
	if strings.HasSuffix(target, "/deep") {
		return input{deepSchema, deepArguments, `"文三路 138 号东部软件园 3 号楼"`}
	}
	return input{toolSchema, toolArguments, `"blue kettle"`}
}

// replies are the API's answers, by path.
var replies = map[string]string{
	"/small": orders(200), "/slow": orders(200), "/deep": deepReply, "/large": orders(64 << 10),
	"/huge": orders(1 << 20),
}

// slowAnswer is how long the API takes at /slow.
const slowAnswer = 200 * time.Millisecond

// orders is ordinary API JSON, about one byte in eight a quote, of nearly size bytes.
func orders(size int) string {
	var rows []string
	for length := 0; ; {
		row := fmt.Sprintf(`{"id":%d,"customer":"c-20481","state":"paid","total":%d.50,"tags":["gift","eu"],`+
			`"item":"Blue kettle, 1.7 litres","note":"Leave it with the neighbour at number %d if nobody is at home."}`,
			2005000002+len(rows), 20+len(rows), 1+len(rows))
		length += len(row) + 1
		if length > size {
			return "[" + strings.Join(rows, ",") + "]"
		}
		rows = append(rows, row)
	}
}

func init() {
	roles["api"] = func(address string, _ []string) error { return fasthttp.ListenAndServe(address, answerCall) }
	roles["secure-api"] = serveSecureAPI
}

// serveSecureAPI borrows httptest's certificate, and saves it with its key for the gateways to trust and serve.
func serveSecureAPI(address string, args []string) error {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		return err
	}
	saved := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})
	saved = append(saved, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(args[0], saved, 0o600); err != nil {
		return err
	}
	listener, err := tls.Listen("tcp", address, lender.TLS)
	if err != nil {
		return err
	}
	return fasthttp.Serve(listener, answerCall)
}

func answerCall(call *fasthttp.RequestCtx) {
	first, _, _ := bytes.Cut(call.Path()[1:], []byte("/"))
	path := "/" + string(first)
	reply, known := replies[path]
	if !known || !bytes.Contains(call.PostBody(), []byte(inputOf(path).proof)) {
		call.Error("the arguments did not arrive", fasthttp.StatusBadRequest)
		return
	}
	if path == "/slow" {
		time.Sleep(slowAnswer)
	}
	call.SetContentType("application/json")
	call.SetBodyString(reply)
}
