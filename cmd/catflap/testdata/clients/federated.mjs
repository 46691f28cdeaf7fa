// Drives npm's server-everything (prefixed all_), server-filesystem and server-memory through one URL.
// Usage: node federated.mjs URL FOLDER
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import * as types from "@modelcontextprotocol/sdk/types.js";

const [url, folder] = process.argv.slice(2);
const client = new Client({ name: "catflap-test", version: "1" }, { capabilities: { sampling: {}, elicitation: {}, roots: {} } });
client.setRequestHandler(types.CreateMessageRequestSchema, ({ params }) => ({
  model: "none", role: "assistant", content: { type: "text", text: `sampled ${params.messages[0].content.text}` },
}));
client.setRequestHandler(types.ElicitRequestSchema, () => ({ action: "accept", content: { name: "a typed name" } }));
client.setRequestHandler(types.ListRootsRequestSchema, () => ({ roots: [{ uri: `file://${folder}/..` }] }));
const next = (schema) => new Promise((resolve) => client.setNotificationHandler(schema, ({ params }) => resolve(params)));
const call = (name, args = {}, options) => client.callTool({ name, arguments: args }, undefined, options);
const text = async (...args) => (await call(...args)).content.map((item) => item.text).join("\n");

const transport = new StreamableHTTPClientTransport(new URL(url));
await client.connect(transport);
const { tools } = await client.listTools();
assert.ok(tools.find((tool) => tool.name === "read_text_file").annotations.readOnlyHint);
assert.match(client.getInstructions(), /Everything/);

await call("write_file", { path: `${folder}/猫.txt`, content: "第一行\nsecond line" });
assert.equal(await text("read_text_file", { path: `${folder}/猫.txt` }), "第一行\nsecond line");
assert.ok((await call("list_directory", { path: `${folder}/..` })).isError, "a client's roots widened the folders");

await call("create_entities", { entities: [{ name: "cat", entityType: "animal", observations: ["likes flaps"] }] });
assert.deepEqual((await call("search_nodes", { query: "flaps" })).structuredContent.entities.map((entity) => entity.name), ["cat"]);

await client.setLoggingLevel("debug");
assert.equal(await text("all_echo", { message: "hello" }), "Echo: hello");
assert.ok((await call("all_get-tiny-image")).content.some((item) => item.type === "image"));
assert.match(await text("all_trigger-sampling-request", { prompt: "a poem" }), /sampled .*a poem/);
assert.match(await text("all_trigger-elicitation-request"), /a typed name/);
const steps = [];
await call("all_trigger-long-running-operation", { duration: 0.3, steps: 3 }, { onprogress: ({ progress }) => steps.push(progress) });
assert.deepEqual(steps.slice(0, 2), [1, 2]);

const prompt = await client.getPrompt({ name: "all_args-prompt", arguments: { city: "Hangzhou" } });
assert.match(prompt.messages[0].content.text, /Hangzhou/);
const { completion } = await client.complete({
  ref: { type: "ref/prompt", name: "all_completable-prompt" }, argument: { name: "department", value: "Eng" },
});
assert.deepEqual(completion.values, ["Engineering"]);

const { uri } = (await client.listResources()).resources.find((resource) => resource.uri.startsWith("demo:"));
assert.ok((await client.readResource({ uri })).contents[0].text);
const link = (await call("all_get-resource-links", { count: 2 })).content.find((item) => item.type === "resource_link");
assert.equal((await client.readResource({ uri: link.uri })).contents[0].uri, link.uri);

const [logged, updated] = [next(types.LoggingMessageNotificationSchema), next(types.ResourceUpdatedNotificationSchema)];
await client.subscribeResource({ uri });
await call("all_toggle-subscriber-updates");
await call("all_toggle-simulated-logging");
assert.ok((await logged).level);
assert.equal((await updated).uri, uri);

await transport.terminateSession();
await client.close();
console.log(`${tools.length} tools`);
