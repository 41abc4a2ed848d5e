import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseSettings } from '@countersign/core';
import { McpServer } from '@modelcontextprotocol/server';
import { McpRegistry } from './registry';
import { configuredSource, inProcessSource } from './sources';

const PACKAGES = path.resolve(__dirname, '../../../../node_modules/@modelcontextprotocol');
const EVERYTHING = path.join(PACKAGES, 'server-everything/dist/index.js');
const node = (...args: string[]): object => ({ command: process.execPath, args });
const AWKWARD = node(path.join(__dirname, 'testing/awkward-server.mjs'));

const directory = realpathSync(mkdtempSync(path.join(tmpdir(), 'mcp-')));
const env = {
  PATH: process.env['PATH'],
  HOME: directory,
  GREETING: 'hello',
  OTHER_API_KEY: 'k3y-0f-an0ther-9f8e7d6c',
};
let registry: McpRegistry;

function configure(mcpServers: object, startTimeoutMs = 60_000): void {
  registry = new McpRegistry({ version: '0', startTimeoutMs });
  for (const [name, settings] of Object.entries(parseSettings(JSON.stringify({ mcpServers })).mcpServers)) {
    registry.add(configuredSource(name, settings, { directory, env }));
  }
}

async function call(
  alias: string,
  input = {},
  timeoutMs = 60_000,
): Promise<{ outcome: string; output?: string }> {
  const tool = await registry.find(alias);
  if (!tool) throw new Error(`No tool is named ${alias}.`);
  return tool.call(input, new AbortController().signal, timeoutMs);
}

jest.setTimeout(90_000);
afterEach(() => registry.close());
afterAll(() => rmSync(directory, { recursive: true }));

it('calls the real servers over stdio, and starts each only when it is needed', async () => {
  configure({
    everything: { ...node(EVERYTHING), env: { SAID: '${GREETING} ${ABSENT:-world}' } },
    files: node(path.join(PACKAGES, 'server-filesystem/dist/index.js'), '${HOME}'),
  });
  expect(await call('everything__echo', { message: 'hi' })).toEqual({
    outcome: 'succeeded',
    output: 'Echo: hi',
  });
  expect((await registry.states(false)).map(({ status }) => status)).toEqual(['READY', 'IDLE']);
  expect((await call('everything__get-tiny-image')).output).toMatch(/^\[image\/png, [\d,]+ bytes\]$/m);
  const { output } = await call('everything__get-env');
  expect(output).toContain('hello world');
  expect(output).not.toContain('OTHER_API_KEY');

  await call('files__write_file', { path: path.join(directory, 'a.txt'), content: 'written' });
  expect(readFileSync(path.join(directory, 'a.txt'), 'utf8')).toBe('written');
  expect((await call('files__read_text_file', { path: path.join(directory, 'none') })).outcome).toBe(
    'failed',
  );
  expect((await registry.find('files__read_text_file'))?.readOnly).toBe(true);
  expect((await registry.states(true)).flatMap(({ warnings }) => warnings)).toEqual([]);
});

it('routes to a source over HTTP and to one in this process', async () => {
  const preload = path.join(__dirname, 'testing/listen-on-loopback.mjs');
  const remote = spawn(process.execPath, ['--import', preload, EVERYTHING, 'streamableHttp'], { env });
  try {
    const port = await new Promise<string>((resolve) => {
      remote.stdout.on('data', (chunk: Buffer) => {
        const found = /^port (\d+)/m.exec(chunk.toString())?.[1];
        if (found) resolve(found);
      });
    });
    configure({ remote: { url: `http://127.0.0.1:${port}/mcp` } });
    const own = new McpServer({ name: 'own', version: '0' });
    own.registerTool('echo', {}, () => ({ content: [{ type: 'text', text: 'from here' }] }));
    registry.add(inProcessSource('own', (transport) => own.connect(transport)));

    expect((await call('remote__echo', { message: 'far' })).output).toBe('Echo: far');
    expect((await call('own__echo')).output).toBe('from here');
  } finally {
    await new Promise((resolve) => remote.on('exit', resolve).kill('SIGKILL'));
  }
  expect((await call('remote__echo', { message: 'gone' })).outcome).toBe('failed');
  expect((await registry.states(true)).map(({ status }) => status)).toEqual(['FAILED', 'READY']);
});

it('gives awkward names distinct aliases that lead back, and mends or drops awkward schemas', async () => {
  configure({ 'my server.v2': AWKWARD });
  const tools = await registry.tools();
  expect(new Set(tools.map(({ name }) => name)).size).toBe(7);
  for (const { name, originalName } of tools.slice(0, 4)) {
    expect(name).toMatch(/^[A-Za-z][\w-]{0,63}$/);
    expect((await call(name)).output).toBe(`called ${originalName}`);
  }
  expect(tools.at(-1)?.inputSchema).toEqual({
    type: 'object',
    properties: { id: { type: 'number' }, url: { type: 'string' } },
    required: [],
  });
  expect((await registry.states(false))[0]?.warnings).toEqual([
    expect.stringContaining('"either" takes one of several inputs'),
    expect.stringContaining('"scalar" was left out'),
  ]);
});

it('keeps working when a server hangs or dies in a call, and starts that one again', async () => {
  configure({ bad: AWKWARD, good: AWKWARD });
  expect((await call('bad__hang', {}, 100)).output).toMatch(/timed out/i);
  expect(await call('bad__die')).toEqual({
    outcome: 'failed',
    output: expect.stringContaining('exited with code 7'),
  });
  expect((await call('good__a_b')).outcome).toBe('succeeded');
  expect((await call('bad__a_b')).outcome).toBe('succeeded');
});

it('calls one server while another never answers its greeting', async () => {
  configure({ silent: { command: 'sleep', args: ['600'] }, good: AWKWARD });
  void registry.tools();
  expect((await call('good__a_b')).outcome).toBe('succeeded');
});

it.each([
  [{ command: 'sleep', args: ['600'] }, 200, 'gave no answer in'],
  [{ command: 'sh', args: ['-c', 'echo no licence >&2; exit 3'] }, 60_000, /code 3.*no licence/],
  [{ command: 'not-installed-anywhere' }, 60_000, 'was not found'],
  [{ command: 'sh', env: { A: '${ABSENT}' } }, 60_000, 'ABSENT is not set'],
  [{ url: 'nonsense' }, 60_000, 'does not start with http'],
])('says why %j did not start', async (broken, startTimeoutMs, cause) => {
  configure({ broken }, startTimeoutMs);
  expect(await registry.tools()).toEqual([]);
  expect(await registry.states(false)).toMatchObject([
    { status: 'FAILED', error: expect.stringMatching(cause) },
  ]);
});
