// An MCP server with one tool, which asks for a form and returns the answer.
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const properties = {
  count: { type: "integer", title: "How many" },
  note: { type: "string" },
  size: { type: "string", oneOf: [{ const: "s", title: "Small" }] },
  sure: { type: "boolean" },
};
let call;

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (method === "initialize") {
      const serverInfo = { name: "shop", version: "1" };
      send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
    } else if (method === "tools/list") {
      const inputSchema = { type: "object", properties: { what: { type: "string" } } };
      send({ id, result: { tools: [{ name: "order", description: "order", inputSchema }] } });
    } else if (method === "tools/call") {
      call = id;
      const requestedSchema = { type: "object", properties, required: ["count", "size", "sure"] };
      send({ id: "form", method: "elicitation/create", params: { message: "Your order", requestedSchema } });
    } else if (id === "form") {
      send({ id: call, result: { content: [{ type: "text", text: JSON.stringify(result.content ?? result.action) }] } });
    } else if (id !== undefined) {
      send({ id, error: { code: -32601, message: "unknown" } });
    }
  });
