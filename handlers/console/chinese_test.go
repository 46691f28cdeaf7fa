package console_test

import (
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

// An error that loses its phrase on the way to the page is shown in English, and fails here.
func TestCommonMistakesAreExplainedInChinese(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`{toolSpecs: [{name: get_order, inputSchema: {type: object, properties: {id: {type: integer}}}}],
  servers: [{uniqueKey: shop, keys: [{name: ci, secret: the-key}], tools: [{toolName: get_order, routeRule: {url: "http://127.0.0.1/o"}}]}]}`)
	apptest.Do(app, registry.SaveNamespace{Name: "team"})
	apptest.Do(app.In("team"), registry.CreateServer{ServerDefinition: registry.ServerDefinition{UniqueKey: "theirs"}})
	notOpenAPI := httptest.NewServer(http.FileServerFS(fstest.MapFS{"a.json": {Data: []byte(`{"a": 1}`)}}))
	defer notOpenAPI.Close()
	admin := consoletest.As(t, app, model.Administrator)
	admin.Post("/preferences", "language", "zh")

	const route, play = "/servers/shop/route?name=get_order", "/playground?server=shop&tool=get_order"
	shown := regexp.MustCompile(`(?s)<(?:span class="problem"[^>]*|p class="sentence[^>]*)>([^<]+)<`)
	for _, mistake := range [][]string{
		{"最多 128 个字符，只能包含英文字母", "/servers/new", "uniqueKey", "我的服务"},
		{"最多 64 个字符，只能包含英文字母", "/tool-specs/new", "name", "查询订单"},
		{"已有其他服务", "/servers/new", "uniqueKey", "shop"},
		{"已有名为", "/servers/shop/keys/new", "name", "ci", "scopes", "tools.call"},
		{"不能早于", "/servers/shop/keys/new", "name", "a", "expiresAt", "2020-01-01"},
		{"不能小于", "/servers/shop/keys/new", "name", "a", "ratePerMinute", "-1"},
		{"不是有效的通配符", "/servers/shop/keys/new", "name", "a", "tools", "web_[", "scopes", "tools.call"},
		{"没有匹配", "/servers/shop/builtin", "builtin", "memory"},
		{"应为不带", "/servers/shop/oauth", "issuer", "login.example.com"},
		{"找不到服务", "/servers/gone/settings"},
		{"不应出现", "/tool-specs/new", "name", "a", "inputSchema", `{“type”: "object"}`},
		{"不应出现", "/tool-specs/new", "name", "a", "inputSchema", `{"type": "object",}`},
		{"内容不完整", "/tool-specs/new", "name", "a", "inputSchema", `{"type": "object"`},
		{"应为以下之一", "/tool-specs/new", "name", "a", "inputSchema", `{"type": "object", "properties": {"a": {"type": "int"}}}`},
		{"已被占用", "/tool-specs/new", "name", "a", "inputSchema", `{"type": "object", "properties": {"a": {}}}`, "parameter.name", "a", "parameter.type", "string"},
		{"开头", route, "routeRule.url", "api.example.com/orders"},
		{"单个", route, "routeRule.url", "https://api.example.com/orders/{id}"},
		{"缺少参数名", route, "routeRule.url", "https://api.example.com/orders/{{id"},
		{"只能出现在", route, "routeRule.url", "https://{{id}}.example.com/"},
		{"主机名无效", route, "routeRule.url", "http://localhost：8080/orders"},
		{"没有主机名", route, "routeRule.url", "/orders"},
		{"带单位", route, "routeRule.timeout", "30"},
		{"请求头名称", route, "headers.0.name", "Authorization:", "headers.0.value", "a"},
		{"不能为空", route, "routeRule.oauth.clientId", "a"},
		{"类型应为", play, "raw", "true", "arguments", `{"id": "7"}`},
		{"不应出现", play, "raw", "true", "arguments", `{id: 7}`},
		{"对象", play, "raw", "true", "arguments", `[]`},
		{"完整的地址", "/upstreams/new", "name", "files", "url", "example.com/mcp"},
		{"不完整", "/upstreams/paste", "text", "{"},
		{"没有找到服务", "/upstreams/paste", "text", "{}"},
		{"完整的地址", "/import/openapi", "url", "example.com/api-docs"},
		{"对方返回", "/import/openapi", "url", notOpenAPI.URL + "/absent"},
		{"不是 OpenAPI 文档", "/import/openapi", "url", notOpenAPI.URL + "/a.json"},
		{"项：应为", "/services/new", "name", "orders", "addresses", "orders.invalid"},
		{"单个地址", "/services/nacos", "url", "nacos invalid"},
		{"地址，例如", "/models/new", "model", "m", "base_url", "api.example.com"},
		{"不能大于", "/models/new", "model", "m", "temperature", "3"},
		{"不能为空", "/characters/new", "name", " "},
		{"而不是名称", "/world-books/new", "name", "a", "character_ids", "林小满"},
		{"找不到角色", "/world-books/new", "name", "a", "character_ids", "gone"},
		{"不能小于", "/memories/new", "title", "a", "content", "b", "expire_days", "-1"},
		{"至少需要", "/users/new", "name", "a b", "password", "short", "role", "viewer"},
		{"英文字母", "/namespaces/new", "name", "测试"},
		{"中仍有", "/namespaces/team/delete"},
		{"不能小于", "/backups", "keep", "0"},
	} {
		want := mistake[0]
		path := mistake[1]
		fields := mistake[2:]
		var got string
		found := shown.FindStringSubmatch(admin.Post(path, fields...).Body)
		if found != nil {
			got = html.UnescapeString(found[1])
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s with %.30q says %q, want %q", path, fields, got, want)
		}
	}
}
