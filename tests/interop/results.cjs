// The official TypeScript client throws on a result that breaks its tool's output schema.
//
// usage: results.cjs BINARIES

const assert = require("node:assert/strict");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const CASES = [
  { name: "divide", arguments: {}, fails: true, text: "did take effect" },
  { name: "divide", arguments: { dividend: 1 }, fails: true, text: "did take effect" },
  { name: "pay", arguments: {}, fails: true, text: "did take effect" },
  { name: "delay", arguments: {}, fails: false, text: "-PT1.5S" },
  { name: "ported", arguments: { fails: true }, fails: true, text: "It failed." },
  { name: "ported", arguments: { fails: false }, fails: false, text: "It worked." },
];

async function main(binaries) {
  const client = new Client({ name: "results", version: "1" });
  const command = `${binaries}/awkward`;
  await client.connect(new StdioClientTransport({ command, args: ["serve"], stderr: "ignore" }));
  try {
    // The client validates only the tools that it has listed.
    const { tools } = await client.listTools();
    assert.equal(tools.filter((tool) => tool.outputSchema).length, 3);
    for (const { fails, text, ...call } of CASES) {
      const result = await client.callTool(call);
      assert.equal(Boolean(result.isError), fails, call.name);
      assert.ok(result.content[0].text.includes(text), result.content[0].text);
    }
  } finally {
    await client.close();
  }
  console.log(`the TypeScript client accepts ${CASES.length} awkward results`);
}

main(process.argv[2]);
