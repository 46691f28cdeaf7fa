package main

import "testing"

func TestAnEmptyVariableReplacesNoCredential(t *testing.T) {
	t.Parallel()
	catflap := install(t, "SHOP_TOKEN=shop-token-123456")
	file := catflap.file("catflap.yaml", `
toolSpecs: [{name: orders, description: Orders, inputSchema: {type: object}}]
servers:
  - uniqueKey: shop
    tools:
      - toolName: orders
        routeRule: {url: "http://127.0.0.1:9000/", additionHeaders: {Authorization: "Bearer ${SHOP_TOKEN}"}}
`)
	catflap.run("apply", file)

	working := catflap.env
	catflap.env = []string{"SHOP_TOKEN="}
	catflap.fail("SHOP_TOKEN, which is not set or is empty", "apply", file)
	catflap.run("validate", file)
	catflap.env = working
	catflap.run("apply", file, "--check")
}
