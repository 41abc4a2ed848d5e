import { CountersignError, messageOf } from '@countersign/core';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../serve';

/** Checkpointing a large workspace comes on top of a tool's own wait. The agent has a limit of its own. */
const CALL_TIMEOUT_MS = 30 * 60_000;

/** Passes the server's tools on over standard input and output, until the agent hangs up. */
export async function bridge(url: URL, token: string): Promise<void> {
  const identity = { name: 'countersign', version: version() };
  const unreachable = (cause: unknown): never => {
    const message = `The MCP server at ${url.href} failed (${messageOf(cause)}). Check it with: countersign doctor`;
    throw new CountersignError('UNAVAILABLE', message, { cause });
  };
  const upstream = new Client(identity);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await upstream.connect(new StreamableHTTPClientTransport(url, { requestInit })).catch(unreachable);

  const stdio = serveStdio(() => {
    const relay = new McpServer(identity, { instructions: upstream.getInstructions() });
    relay.server.registerCapabilities({ tools: {} });
    relay.server.setRequestHandler('tools/list', () => upstream.listTools().catch(unreachable));
    relay.server.setRequestHandler('tools/call', ({ params }, { mcpReq: { signal } }) =>
      upstream
        .callTool({ name: params.name, arguments: params.arguments }, { signal, timeout: CALL_TIMEOUT_MS })
        .catch(unreachable),
    );
    return relay;
  });
  await new Promise((resolve) => {
    process.stdin.once('end', resolve);
    process.once('SIGTERM', resolve).once('SIGINT', resolve);
  });
  await Promise.all([stdio.close(), upstream.close()]);
}
