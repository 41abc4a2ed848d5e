import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type CommandOptions, runCommand } from '../commands';
import { recordingControls } from '../commands/testing/controls';
import { sandboxStatus } from './probe';
import { Sandbox, type SandboxPolicy } from './sandbox';

const FILES = [
  'home/.profile',
  'user/shop/a.txt',
  'user/data/token',
  'user/data/stores/own/object',
  'user/data/workspaces/own/a.txt',
  'user/data/workspaces/other/a.txt',
];

let root: string;
const at = (path: string): string => join(root, path);

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'sandbox-'));
  for (const file of FILES) {
    mkdirSync(dirname(at(file)), { recursive: true });
    writeFileSync(at(file), `content of ${file}\n`);
  }
});
afterEach(() => rmSync(root, { recursive: true, force: true }));

async function inside(
  command: CommandOptions['command'],
  policy: Partial<SandboxPolicy> = {},
  options: Partial<CommandOptions> = {},
) {
  const { backend, message } = await sandboxStatus('auto');
  if (!backend) throw new Error(message);
  const checkout = at('user/data/workspaces/own');
  const sandbox = new Sandbox(backend, {
    checkout,
    alsoWritable: [],
    // HOME lies among the temporary files here, where a real one is read-only without being named.
    readOnly: [at('home'), at('user/shop'), at('user/data/stores/own')],
    hidden: [at('user/data')],
    network: true,
    ...policy,
  });
  const controls = recordingControls({ ...options, sandbox });
  const env = { HOME: at('home'), XDG_CACHE_HOME: at('home/.cache'), ROOT: root };
  return { ...(await runCommand({ ...controls, command, cwd: checkout, env })), ...controls.output };
}

it('lets a command write its checkout, temporary files, a new cache and the folders it was given', async () => {
  const files = [
    'user/data/workspaces/own/new',
    'shared',
    'home/.cache/new',
    'home/.npm/new',
    'home/.agent/new',
  ];
  const script = `touch ${files.map(at).join(' ')} && cat $ROOT/user/data/stores/own/object > /dev/stderr`;
  const result = await inside(script, { alsoWritable: [at('home/.agent')] });
  expect(result).toMatchObject({ exitCode: 0, stderr: 'content of user/data/stores/own/object\n' });
  expect(files.filter((file) => !existsSync(at(file)))).toEqual([]);
});

it.each([
  ["writes in the user's checkout", 'echo x > $ROOT/user/shop/a.txt'],
  ['writes there through a link', 'ln -s $ROOT/user/shop/a.txt link && echo x > link'],
  ['moves the folder that holds it', 'mv $ROOT/user $ROOT/moved'],
  ['writes in the store', 'echo x > $ROOT/user/data/stores/own/object'],
  ['writes in the data folder', 'echo x > $ROOT/user/data/config.yml'],
  ['writes in HOME', 'echo x > ~/.profile'],
  ["writes among Countersign's downloads", 'mkdir -p ~/.cache/countersign/node'],
  ['reads the token', 'cat $ROOT/user/data/token'],
  ['reads another workspace', 'cat ../other/a.txt'],
  ['looks for the process that started it', `test -e /proc/${process.pid}/environ`],
])('fails a command that %s', async (_, script) => {
  const result = await inside(`echo started; ${script}`);
  expect(result.stdout).toBe('started\n');
  expect(result.exitCode).toBeGreaterThan(0);
  for (const file of FILES) expect(readFileSync(at(file), 'utf8')).toBe(`content of ${file}\n`);
});

it('hides a data folder that was named through a link', async () => {
  symlinkSync(at('user/data'), at('link'));
  expect((await inside('ls $ROOT/user/data', { hidden: [at('link')] })).stdout).toBe('stores\nworkspaces\n');
});

it('reaches the network only where that is allowed', async () => {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const connect = [process.execPath, '-e', `require('net').connect(${port}, '127.0.0.1').resume()`];
  const [allowed, denied] = [await inside(connect), await inside(connect, { network: false })];
  server.close();
  expect(allowed.exitCode).toBe(0);
  expect(denied.stderr).toContain('ECONNREFUSED');
});

it('gives a cancelled command the time to clean up', async () => {
  const cancel = new AbortController();
  const script = `trap 'touch cleaned; exit' TERM; yes ready | head -n 2000; sleep 60 & wait`;
  const result = await inside(script, {}, { signal: cancel.signal, onOutput: () => cancel.abort() });
  expect(result.outcome).toBe('cancelled');
  expect(existsSync(at('user/data/workspaces/own/cleaned'))).toBe(true);
});

it('names a program that is missing', async () => {
  expect(await inside(['no-such-program'])).toMatchObject({
    outcome: 'error',
    error: expect.stringContaining('"no-such-program" was not found'),
  });
});
