package rnacostest

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/tidwall/gjson"
)

const (
	consoleAPI = "/rnacos/api/console/v2"
	formType   = "application/x-www-form-urlencoded"
)

func (r *RNacos) signIn(ctx context.Context) error {
	form := url.Values{"username": {User}, "password": {base64.StdEncoding.EncodeToString([]byte(Password))}}
	session, err := unwrap(r.postForm(ctx, r.ConsoleURL+consoleAPI+"/login/login", form))
	if err != nil {
		return err
	}
	r.consoleToken = session.Get("token").Str
	form.Set("password", Password)
	reply, err := r.postForm(ctx, r.URL+"/nacos/v1/auth/login", form)
	r.AccessToken = gjson.GetBytes(reply, "accessToken").Str
	return err
}

// console posts JSON to the console's API, and returns the reply's data.
func (r *RNacos) console(ctx context.Context, path string, body any) (gjson.Result, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return gjson.Result{}, err
	}
	return unwrap(r.send(ctx, http.MethodPost, r.ConsoleURL+consoleAPI+path, "application/json", encoded))
}

// unwrap reads a reply of the console, which reports a failure with status 200.
func unwrap(reply []byte, err error) (gjson.Result, error) {
	if err == nil && !gjson.GetBytes(reply, "success").Bool() {
		err = fmt.Errorf("r-nacos refused: %s", reply)
	}
	return gjson.GetBytes(reply, "data"), err
}

func (r *RNacos) postForm(ctx context.Context, address string, form url.Values) ([]byte, error) {
	return r.send(ctx, http.MethodPost, address, formType, []byte(form.Encode()))
}

func (r *RNacos) send(ctx context.Context, method, address, contentType string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Token", r.consoleToken)
	request.Header.Set("Authorization", r.AccessToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s gave %s: %s", method, request.URL.Path, response.Status, reply)
	}
	return reply, err
}
