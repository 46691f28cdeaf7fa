package main

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOnlyTheAPIsOwnHostGetsItsHeadersWithTheDocument(t *testing.T) {
	t.Parallel()
	guarded := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer the-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `{"swagger": "2.0", "paths": {"/a": {"get": {}}}}`)
	})
	api := httptest.NewTLSServer(guarded)
	defer api.Close()
	elsewhere := httptest.NewServer(guarded)
	defer elsewhere.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw})
	i := install(t)
	naming := func(host string) string {
		return i.file("catflap.yaml", fmt.Sprintf(`servers: [{uniqueKey: own, tools: [{openapi: "%s/openapi/v2",
  baseUrl: %q, headers: {Authorization: Bearer the-token}, tls: {ca: %q}}]}]`, host, api.URL, authority))
	}
	i.run("apply", naming(api.URL))
	i.fail("401", "apply", naming(elsewhere.URL))
}
