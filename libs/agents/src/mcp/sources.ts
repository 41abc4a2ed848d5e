import { mkdir } from 'node:fs/promises';
import { CountersignError, secretsInEnvironment, type McpServerSettings } from '@countersign/core';
import { commandEnvironment } from '@countersign/workspace';
import type { Transport } from '@modelcontextprotocol/client';
import { expand, expandValues } from '../variables';

export type McpTransportKind = 'STDIO' | 'HTTP' | 'IN_PROCESS';

/** Where tools come from, and how to reach it. Nothing starts before `open`. */
export interface McpSource {
  name: string;
  transport: McpTransportKind;
  open(): Promise<Transport & { lastWords?: string }>;
}

export interface Surroundings {
  /** Where local servers run. */
  directory: string;
  env: NodeJS.ProcessEnv;
}

export function configuredSource(name: string, settings: McpServerSettings, where: Surroundings): McpSource {
  return settings.url === undefined
    ? { name, transport: 'STDIO', open: () => openProcess(settings, where) }
    : { name, transport: 'HTTP', open: () => openHttp(settings, where) };
}

/** `serve` connects an MCP server of this process to the transport that it is given. */
export function inProcessSource(name: string, serve: (transport: Transport) => Promise<void>): McpSource {
  const open = async (): Promise<Transport> => {
    const { InMemoryTransport } = await import('@modelcontextprotocol/client');
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await serve(theirs);
    return ours;
  };
  return { name, transport: 'IN_PROCESS', open };
}

async function openProcess(
  settings: McpServerSettings,
  { directory, env }: Surroundings,
): Promise<Transport> {
  const { ProcessTransport } = await import('./process-transport');
  // It gets the secrets that its settings name, and none of the others.
  const secrets = Object.keys(env).filter((name) => secretsInEnvironment({ [name]: env[name] }).length > 0);
  await mkdir(directory, { recursive: true });
  return new ProcessTransport({
    argv: [settings.command ?? '', ...settings.args].map((word) => expand(word, env)),
    cwd: directory,
    env: commandEnvironment(expandValues(settings.env, env), secrets, env),
  });
}

async function openHttp(settings: McpServerSettings, { env }: Surroundings): Promise<Transport> {
  const { SSEClientTransport, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const url = URL.parse(expand(settings.url ?? '', env));
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new CountersignError('BAD_INPUT', 'Its "url" does not start with http:// or https://.');
  }
  const options = { requestInit: { headers: expandValues(settings.headers, env) } };
  return new (settings.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(url, options);
}
