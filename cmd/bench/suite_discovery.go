package main

import (
	"cmp"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"
)

func init() {
	suites["discovery"] = func(l *lab) error {
		host, port, _ := net.SplitHostPort(l.api)
		registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// Every instance is the one API, so that only the choice among them is measured.
			count := map[string]int{"few": 3, "many": 1000}[r.FormValue("serviceName")]
			instance := fmt.Sprintf(`,{"ip":%q,"port":%s,"weight":1.0,"healthy":true,"enabled":true}`, host, port)
			fmt.Fprintf(w, `{"hosts":[%s]}`, strings.TrimPrefix(strings.Repeat(instance, count), ","))
		}))
		defer registry.Close()
		nacos := fmt.Sprintf(`"nacos":{"url":%q},`, registry.URL)
		return l.compare(scenario{name: "200 B call", start: func() ([]contender, error) {
			return l.setups(
				setup{name: "URL with a host"},
				setup{name: "3 instances in Nacos", top: nacos, route: `"url":"/small","serviceName":"few"`},
				setup{name: "1,000 instances in Nacos", top: nacos, route: `"url":"/small","serviceName":"many"`},
			)
		}})
	}

	suites["oauth"] = func(l *lab) error {
		public, private, err := ed25519.GenerateKey(nil)
		if err != nil {
			return err
		}
		encode := base64.RawURLEncoding.EncodeToString
		// One document serves as both the metadata and the keys.
		issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"issuer":"http://%s","jwks_uri":"http://%[1]s/keys","keys":[{"kty":"OKP",`+
				`"crv":"Ed25519","x":%q}]}`, r.Host, encode(public))
		}))
		defer issuer.Close()
		signed := encode([]byte(`{"alg":"EdDSA"}`)) + "." +
			encode(fmt.Appendf(nil, `{"iss":%q,"sub":"bench","aud":"bench","scope":"tools.call","exp":%d}`, issuer.URL,
				time.Now().Add(24*time.Hour).Unix()))
		return l.compare(scenario{name: "200 B call", start: func() ([]contender, error) {
			return l.setups(setup{name: "Bearer key"}, setup{
				name: "OAuth token", server: fmt.Sprintf(`"oauth":{"issuer":%q,"audience":"bench"},`, issuer.URL),
				bearer: signed + "." + encode(ed25519.Sign(private, []byte(signed))),
			})
		}})
	}
}

// setup is a Catflap with one tool. top, server and route are members of its configuration, in JSON.
type setup struct{ name, top, server, route, bearer string }

// setups is Catflap beside itself, configured in several ways.
func (l *lab) setups(setups ...setup) (contenders []contender, err error) {
	for _, s := range setups {
		data, err := l.configure(fmt.Appendf(nil,
			`{%s"toolSpecs":[{"name":%q,"inputSchema":%s}],"servers":[{%s"uniqueKey":%q,
			"keys":[{"name":"full","secret":%q}],"tools":[{"toolName":%[2]q,"routeRule":{"method":"POST",%[7]s}}]}]}`,
			s.top, toolName(0), toolSchema, s.server, serverKey, fullKey, cmp.Or(s.route, `"url":"http://`+l.api+
				`/small"`)))
		if err != nil {
			return nil, err
		}
		running, err := l.serveCatflap(data)
		if err != nil {
			return nil, err
		}
		w := callTool(oldRevision, "/small")
		w.bearer = cmp.Or(s.bearer, fullKey)
		contenders = append(contenders, contender{
			name: s.name, server: running, connect: w.overHTTP(running.address, "/rnacos/mcp/"+serverKey),
			audit: running.auditCalls,
		})
	}
	return contenders, nil
}
