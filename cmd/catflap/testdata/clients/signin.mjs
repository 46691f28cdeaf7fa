// Signs in with an official TypeScript SDK's own OAuth client, or through mcp-remote, and calls a tool.
// It prints the address that a browser must open, and then the result.
// Usage: node signin.mjs v1|v2|mcp-remote TOOL URL
import { createServer } from "node:http";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const [sdk, name, url] = process.argv.slice(2);
const modules = sdk === "v2"
  ? ["@modelcontextprotocol/client"]
  : ["index", "streamableHttp", "stdio", "auth"].map((file) => `@modelcontextprotocol/sdk/client/${file}.js`);
const { Client, StreamableHTTPClientTransport, StdioClientTransport, UnauthorizedError } =
  Object.assign({}, ...(await Promise.all(modules.map((module) => import(module)))));

const newClient = () => new Client({ name: "catflap-test", version: "1" });
const client = newClient();
const saved = {};

if (sdk === "mcp-remote") {
  const proxy = fileURLToPath(new URL("node_modules/mcp-remote/dist/proxy.js", import.meta.url));
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [proxy, url], env: process.env }));
} else {
  const callback = createServer((_, response) => response.end("Signed in")).listen(0, "127.0.0.1");
  await once(callback, "listening");
  const answered = once(callback, "request");
  const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: `TypeScript ${sdk}`, redirect_uris: [redirectUrl] },
    redirectToAuthorization: (address) => console.log(address.href),
  };
  for (const item of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
    authProvider[item] = () => saved[item];
    authProvider[`save${item[0].toUpperCase()}${item.slice(1)}`] = (value) => { saved[item] = value; };
  }
  const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
  const first = newTransport();
  await newClient().connect(first).catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
  const answer = new URL((await answered)[0].url, redirectUrl).searchParams;
  await first.finishAuth(sdk === "v2" ? answer : answer.get("code"));
  // A token that no longer works makes the SDK refresh it.
  saved.tokens.access_token = "stale";
  await client.connect(newTransport());
}
const result = await client.callTool({ name, arguments: {} });
console.log(`result: ${result.content[0].text}`);
await client.close();
process.exit(0);
