// An MCP server over stdio whose names, schemas and behaviour are as awkward as those met in the wild.
import process from 'node:process';
import { createInterface } from 'node:readline';

const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const tools = [
  ...['a.b', 'a_b', 'constructor', 'x'.repeat(70), 'hang', 'die'].map((name) => ({
    name,
    inputSchema: object({}),
  })),
  {
    name: 'either',
    inputSchema: { anyOf: [object({ id: { type: 'number' } }), object({ url: { type: 'string' } })] },
  },
  { name: 'scalar', inputSchema: { type: 'string' } },
];

function answer(method, params) {
  if (method === 'initialize') {
    const serverInfo = { name: 'awkward', version: '1' };
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
  }
  if (method === 'tools/list') {
    return params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: 'more' };
  }
  if (params.name === 'die') process.exit(7);
  return params.name === 'hang' ? null : { content: [{ type: 'text', text: `called ${params.name}` }] };
}

process.stdout.write('A banner\n{"log":"started"}\n');
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = id === undefined ? null : answer(method, params);
  if (result) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`);
}
