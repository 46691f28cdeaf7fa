// Lists the tools and calls one with an official TypeScript SDK, then prints what it saw.
// Usage: node client.mjs v1|v2|v2-auto http|sse|stdio TOOL ARGUMENTS URL|COMMAND [ARG...]
const [sdk, kind, name, args, target, ...rest] = process.argv.slice(2);

const modules = sdk === "v1"
  ? ["index", "streamableHttp", "sse", "stdio"].map((file) => `@modelcontextprotocol/sdk/client/${file}.js`)
  : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const { Client, StreamableHTTPClientTransport, SSEClientTransport, StdioClientTransport } =
  Object.assign({}, ...(await Promise.all(modules.map((module) => import(module)))));

const transport = {
  http: () => new StreamableHTTPClientTransport(new URL(target)),
  sse: () => new SSEClientTransport(new URL(target)),
  stdio: () => new StdioClientTransport({ command: target, args: rest }),
}[kind]();

const options = sdk === "v2-auto" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new Client({ name: "catflap-test", version: "1" }, options);
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(transport);
const { tools } = await client.listTools();
const result = await client.callTool({ name, arguments: JSON.parse(args) });
console.log(JSON.stringify({
  revision: client.getNegotiatedProtocolVersion?.() ?? "",
  tools: tools.map((tool) => tool.name),
  text: result.content[0].text,
  errors,
}));
await client.close();
