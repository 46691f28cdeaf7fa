package registry_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func TestASettingWithoutEffectIsRefused(t *testing.T) {
	app := apptest.Start(t)
	const route = `toolName: t, routeRule: `
	const oauth = `oauth: {tokenUrl: "https://api.test/token", clientId: a, clientSecret: b}`
	for entry, want := range map[string]string{
		`builtin: "web_*", toolVersion: 2`:                                                     "toolGroup or toolVersion",
		`upstream: u, toolGroup: g`:                                                            "toolGroup or toolVersion",
		`builtin: "web_*", prefix: x_`:                                                         "include, exclude or prefix",
		route + `{url: "http://api.test", protocol: https}`:                                    "starts with http://",
		route + `{url: "http://api.test", contentType: text/xml}`:                              "set convertType",
		route + `{url: "http://api.test", arguments: {a: {in: wholeBody, name: b}}}`:           "has no name",
		route + `{url: "http://u:p@api.test", ` + oauth + `}`:                                  "only one",
		route + `{url: "http://api.test", additionHeaders: {authorization: x}, ` + oauth + `}`: "only one",
	} {
		config := apptest.Config(t, `{toolSpecs: [{name: t}], servers: [{uniqueKey: s, tools: [{`+entry+`}]}]}`)
		_, err := apptest.Try(app, apply.Apply{Config: config})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}
}
