package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

// The example of RFC 7636.
const (
	codeVerifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	codeChallenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

// signIn gets an access token for a person who has one server, as a client and a browser would.
func signIn(site, user, password string) (string, error) {
	jar, _ := cookiejar.New(nil) // It fails only on options.
	browser := &http.Client{
		Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	var answer struct {
		ClientID    string `json:"client_id"`
		AccessToken string `json:"access_token"`
	}
	var location *url.URL
	post := func(path, body string) error {
		response, err := browser.Post(site+path, "application/x-www-form-urlencoded", strings.NewReader(body))
		if err != nil {
			return err
		}
		defer response.Body.Close()
		switch response.StatusCode {
		case http.StatusSeeOther:
			location, err = response.Location()
			return err
		case http.StatusOK, http.StatusCreated:
			return json.NewDecoder(response.Body).Decode(&answer)
		default:
			return fmt.Errorf("%s answers %s", path, response.Status)
		}
	}
	if err := post("/sign-in", url.Values{"name": {user}, "password": {password}}.Encode()); err != nil {
		return "", err
	}
	err := post("/oauth/register", `{"redirect_uris":["http://127.0.0.1/"],"token_endpoint_auth_method":"none"}`)
	if err != nil {
		return "", err
	}
	err = post("/oauth/authorize?response_type=code&code_challenge_method=S256&code_challenge="+codeChallenge+
		"&client_id="+answer.ClientID, "decision=allow")
	if err != nil {
		return "", err
	}
	err = post("/oauth/token", "grant_type=authorization_code&code_verifier="+codeVerifier+
		"&client_id="+answer.ClientID+"&code="+location.Query().Get("code"))
	return answer.AccessToken, err
}
