// Drives the server from an official TypeScript client: node client.mjs SDK PAGE (MCP_URL TOKEN | COMMAND...)
const [sdk, page, first, ...rest] = process.argv.slice(2);
const modules = {
  1: ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js"],
  2: ["client", "client/stdio"],
}[sdk];
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const client = new Client({ name: "test", version: "1" });
await client.connect(
  first.startsWith("http:")
    ? new StreamableHTTPClientTransport(new URL(first), { requestInit: { headers: { Authorization: `Bearer ${rest}` } } })
    : new StdioClientTransport({ command: first, args: rest, env: process.env }),
);
const call = (name, args) => client.callTool({ name, arguments: args });
const { tools } = await client.listTools();
await call("browser_navigate", { url: page });
const receipt = await call("browser_act", { steps: [{ op: "click", target: "Order" }] });
const picture = await call("browser_screenshot", {});
console.log(
  JSON.stringify({
    instructions: client.getInstructions(),
    tools: tools.map((tool) => tool.name),
    receipt: receipt.content[0].text,
    picture: picture.content[1].mimeType,
  }),
);
await client.close();
