// The official MCP client, calling `webreach mcp`.
//   node examples/mcp-client.js "spring tides"
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const webreach = fileURLToPath(new URL('../dist/bin/webreach.js', import.meta.url));
const client = new Client({ name: 'example', version: '1.0.0' });
// Without `env`, the client passes on no keys or settings.
await client.connect(
  new StdioClientTransport({ command: process.execPath, args: [webreach, 'mcp'], env: process.env }),
);

const { content } = await client.callTool({
  name: 'websearch',
  arguments: { query: process.argv[2] ?? 'spring tides' },
});
console.log(content[0].text);
await client.close();
