package httptool

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/handlers/backend"
)

// deliverConnected is deliver with the caller's credential for the route's connection. A request that got
// a 401 did not run, so it is sent once more if the token could be refreshed.
func (e *exchange) deliverConnected(ctx context.Context) error {
	keyring := e.client.Keyring
	name := backend.ConnectionName{Namespace: e.namespace, Name: e.rule.Connection}
	credential, err := keyring.Credential(ctx, name, e.call.Caller)
	if err != nil {
		return err
	}
	for secondTry := false; ; secondTry = true {
		e.present(credential)
		uri := string(e.req.Header.RequestURI())
		if err := e.deliver(ctx); err != nil || !backend.IsChallenge(e.resp.StatusCode()) {
			return err
		}
		// After a redirect the call may have run, and the request is no longer the one that was built.
		redirected := uri != string(e.req.Header.RequestURI()) || e.rule.Method != string(e.req.Header.Method())
		if redirected && e.rule.Method != http.MethodGet {
			return nil
		}
		challenge := backend.Challenge{Status: e.resp.StatusCode(), SecondTry: secondTry}
		for _, value := range e.resp.Header.PeekAll("WWW-Authenticate") {
			challenge.Authenticate = append(challenge.Authenticate, string(value))
		}
		credential, err = keyring.Challenged(ctx, credential, challenge)
		if credential == nil {
			return err
		}
		e.req.Header.SetRequestURI(uri)
		e.resp.Reset()
	}
}

// present puts a credential in the request, in place of anything else under its name.
func (e *exchange) present(credential *backend.Connected) {
	if e.connected == nil {
		e.connectedEchoes = credential.Scrubber
	} else {
		e.connectedEchoes = slices.Concat(credential.Scrubber, e.connectedEchoes)
	}
	e.connected = credential
	if credential.Place.Query != "" {
		path, query, _ := strings.Cut(string(e.req.Header.RequestURI()), "?")
		e.req.Header.SetRequestURI(path + "?" + credential.InQuery(query))
	} else if credential.Place.Header != "" {
		backend.SetHeader(&e.req.Header, credential.Place.Header, credential.Value)
	}
}
