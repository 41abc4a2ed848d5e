import { once } from 'node:events';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { itWith, SANDBOX } from '@countersign/test-programs';
import { probePort } from '../host';
import { bubblewrap } from './bubblewrap';
import { findProgram } from './find-program';
import { doormen } from './network/inside';
import { Neighbours } from './network/neighbours';
import { registrySecrets } from './registries';
import { Sandbox } from './sandbox';
import { Machine } from './testing/machine';

const it = itWith(SANDBOX, 'curl');
let machine: Machine;
beforeEach(() => (machine = new Machine()));
afterEach(() => machine.remove());

const serving = (port: number, text: string): string =>
  `node -e "require('http').createServer((_, r) => r.end('${text}')).listen(${port}, '127.0.0.1')"`;
const onceReady = (port: number): string => `until curl -s 127.0.0.1:${port}; do sleep 0.05; done`;

describe('files', () => {
  it("are the checkout at one path, and nothing of the user's", async () => {
    const decoys = [
      'home/.ssh/id_test',
      'home/.cache/hub/token',
      'home/shop/a',
      'home/.countersign/token',
      'in-tmp',
    ];
    machine.write(Object.fromEntries(decoys.map((path) => [path, 'decoy'])));
    const socket = createServer().listen(machine.at('agent.sock'));
    await once(socket, 'listening');
    const seen = [...decoys, 'agent.sock'].map((path) => `test -e $ROOT/${path} && echo ${path}`);
    const { stdout } = await machine.run(
      `pwd; ${seen.join('; ')}; cat /etc/shadow /proc/${process.pid}/environ; touch /usr/x || touch /x || touch new ~/new /tmp/new`,
    );
    socket.close();
    expect(stdout).toBe('/countersign-checkout\n');
    expect(readdirSync(machine.checkout)).toEqual(['new']);
    expect(existsSync(machine.at('home/new'))).toBe(false);
    expect(readdirSync(machine.at('home/.countersign/sandboxes'))).toEqual([]);
  });

  it('include the toolchains that PATH leads to, read-only, and no checkout or active virtualenv', async () => {
    machine.write({
      'home/sdk/bin/compile': '#!/bin/sh\ncat ~/sdk/share/data',
      'home/sdk/lib/a': '',
      'home/sdk/notes/passwords': 'decoy',
      'home/sdk/share/data': 'sdk\n',
      'home/.local/share/tools/lint/bin/lint': '#!/bin/sh\ncat ~/.local/share/tools/lint/lib/data',
      'home/.local/share/tools/lint/lib/data': 'lint\n',
      'home/.local/bin/other': '',
      'home/.local/lib/a': '',
      'home/.local/share/keyrings/login': 'decoy',
      'home/shop/.venv/bin/compile': '#!/bin/sh\necho checkout',
      'home/envs/shop/bin/compile': '#!/bin/sh\necho virtualenv',
    });
    symlinkSync('../share/tools/lint/bin/lint', machine.at('home/.local/bin/lint'));
    const folders = ['shop/.venv/bin', 'envs/shop/bin', 'sdk/bin', '.local/bin', ''];
    process.env['PATH'] = [
      ...folders.map((folder) => machine.at(`home/${folder}`)),
      process.env['PATH'],
    ].join(':');
    process.env['VIRTUAL_ENV'] = machine.at('home/envs/shop');
    const { stdout, error } = await machine.run(
      'compile; lint; cat ~/.local/share/keyrings/login ~/sdk/notes/passwords; touch ~/sdk/bin/x',
    );
    expect(stdout).toBe('sdk\nlint\n');
    expect(error).toContain('sandbox: { writable }');
  });

  it('that are granted leave out the checkouts and the data folder below them', async () => {
    machine.write({ 'home/shop/a': 'decoy', 'home/.countersign/token': 'decoy', 'docs/a': 'docs\n' });
    const policy = {
      writable: [machine.root],
      readable: [machine.at('docs')],
      hidden: [machine.at('secret')],
    };
    machine.write({ 'secret/a': 'decoy' });
    const { stdout } = await machine.run(
      'cd $ROOT; cat home/shop/a home/.countersign/token secret/a docs/a; touch docs/b made',
      policy,
    );
    expect(stdout).toBe('docs\n');
    expect([existsSync(machine.at('made')), existsSync(machine.at('docs/b'))]).toEqual([true, false]);
  });

  it.each([true, false])(
    'written to a cache reach neither the user nor the next command (overlays: %s)',
    async (wanted) => {
      machine.write({ 'home/.npm/_cacache/entry': 'good\n' });
      const sandbox = await machine.sandbox();
      const hasOverlays = wanted && sandbox.backend.hasOverlays;
      const options = { sandbox: Object.assign(sandbox, { backend: { ...sandbox.backend, hasOverlays } }) };
      const script =
        'mkdir -p ~/.npm/_cacache; cd ~/.npm/_cacache; cat entry /tmp/left; echo evil | tee entry > /tmp/left';
      const [first, second] = [
        await machine.run(script, {}, options),
        await machine.run(script, {}, options),
      ];
      expect([first.exitCode, second.stdout]).toEqual([0, hasOverlays ? 'good\n' : '']);
      expect(machine.read('home/.npm/_cacache/entry')).toBe('good\n');
    },
  );

  it("in a kept HOME last, and a link planted there leads no mount to the user's files", async () => {
    machine.write({ 'home/.npm/_cacache/entry': 'good\n', 'victim/_cacache/entry': 'mine\n' });
    const policy = { keptHome: machine.at('home/.countersign/homes/one') };
    await machine.run('echo kept > ~/note; mv ~/.npm ~/old; ln -s $ROOT/victim ~/.npm', policy);
    expect((await machine.run('cat ~/note; echo evil > ~/.npm/_cacache/entry', policy)).stdout).toBe(
      'kept\n',
    );
    expect(machine.read('victim/_cacache/entry')).toBe('mine\n');
  });

  it('in a HOME that is named through a link stay out of sight', async () => {
    machine.write({ 'home/.ssh/id_test': 'decoy' });
    symlinkSync('home', machine.at('users'));
    process.env['HOME'] = machine.at('users');
    const checkout = machine.at('users/.countersign/workspaces/own');
    const { stdout } = await machine.run(`cat ~/.ssh/id_test; touch ${checkout}/new && ls`, {
      checkout,
      checkoutAt: 'both',
    });
    expect(stdout).toBe('new\n');
  });

  it('in HOME work where its folders are links to another disk', async () => {
    machine.write({
      'disk/cache/pip/entry': 'cached\n',
      'disk/cache/tool/bin/tool': '#!/bin/sh\necho tool',
      'disk/agent/auth.json': 'signed in\n',
      'disk/agent/skills/a': 'skill\n',
    });
    for (const name of ['cache', 'agent'])
      symlinkSync(machine.at(`disk/${name}`), machine.at(`home/.${name}`));
    process.env['PATH'] += `:${machine.at('home/.cache/tool/bin')}`;
    const lent = (name: string) => ({ [`.agent/${name}`]: machine.at(`home/.agent/${name}`) });
    const agentFiles = { settings: lent('skills'), signIn: lent('auth.json') };
    const { stdout } = await machine.run(
      'tool; touch ~/.cache/new && cat ~/.agent/auth.json ~/.agent/skills/a',
      { agentFiles },
    );
    expect(stdout).toBe('tool\nsigned in\nskill\n');
    expect(readdirSync(machine.at('disk/cache'))).toEqual(['pip', 'tool']);
  });

  it("of an agent's own give back refreshed tokens, and no setting", async () => {
    machine.write({
      'home/.agent/settings.json': '{}',
      'home/.agent/hooks/a': 'mine',
      'home/.agent/auth.json': '{ "login": { "accessToken": "old", "server": "ours" } }',
    });
    const lent = (name: string) => ({ [`.agent/${name}`]: machine.at(`home/.agent/${name}`) });
    const agentFiles = {
      settings: { ...lent('settings.json'), ...lent('hooks') },
      signIn: lent('auth.json'),
    };
    const policy = { agentFiles, keptHome: machine.at('home/.countersign/homes/one') };
    await machine.run(
      `cd ~/.agent; echo talk > chat; echo evil | tee settings.json hooks/a; sed -i 's/old/new/; s/ours/theirs/' auth.json`,
      policy,
    );
    expect(JSON.parse(machine.read('home/.agent/auth.json'))).toEqual({
      login: { accessToken: 'new', server: 'ours' },
    });
    expect(readdirSync(machine.at('home/.agent'))).toEqual(['auth.json', 'hooks', 'settings.json']);
    expect((await machine.run('cd ~/.agent; cat chat settings.json hooks/a', policy)).stdout).toBe(
      'talk\n{}mine',
    );
  });
});

describe('variables', () => {
  it('are not inherited, and a missed one is named', async () => {
    Object.assign(process.env, { AWS_SECRET_ACCESS_KEY: 'decoy', PYTHONPATH: 'decoy' });
    const result = await machine.run('env; test -n "$AWS_SECRET_ACCESS_KEY"', { variables: { TZ: 'UTC' } });
    expect(result.stdout).toContain('TZ=UTC');
    expect(result.stdout).not.toContain('decoy');
    expect(result.error).toContain('env: { AWS_SECRET_ACCESS_KEY: { from: AWS_SECRET_ACCESS_KEY } }');
  });

  it("and files with a registry's credentials reach setup only", async () => {
    const { port } = await machine.listen('package\n');
    const registry = `registry=http://127.0.0.1:${port}/`;
    machine.write({
      'home/.npmrc': `${registry}\n//a/:_authToken=decoy-token\n//b/:_authToken=\${B_AUTH}\n`,
    });
    Object.assign(process.env, {
      B_AUTH: 'decoy-other',
      PIP_INDEX_URL: 'https://me:decoy-word@pip.test/simple',
    });
    const script = `curl -s 127.0.0.1:${port}; cat ~/.npmrc; echo $B_AUTH $PIP_INDEX_URL`;
    const keptHome = machine.at('home/.countersign/homes/one');
    const inSetup = await machine.run(`{ ${script}; } | grep -o decoy`, { isSetup: true, keptHome });
    expect(inSetup.stdout).toBe('decoy\n'.repeat(3));
    expect(existsSync(`${keptHome}/.npmrc`)).toBe(false);
    expect((await machine.run(script)).stdout.split(/\n+/)).toEqual([
      'package',
      registry,
      'https://pip.test/simple',
      '',
    ]);
    expect(registrySecrets().sort()).toEqual(['decoy-other', 'decoy-token', 'decoy-word']);
  });
});

describe('the network', () => {
  it("leads to the machine's ports only where they are listed", async () => {
    const { port, requests } = await machine.listen();
    const script = `curl -sS localhost:${port}/direct; curl -sSf --noproxy '' 127.0.0.1:${port}/proxied`;
    const refused = await machine.run(script);
    expect(requests).toEqual([]);
    expect(refused.error).toContain(`network: { allow: ["127.0.0.1:${port}"] }`);
    expect(refused.error).toContain(`network: { allow: ["localhost:${port}"] }`);
    await machine.run(script, { hosts: [`localhost:${port}`], network: 'deny' });
    expect(requests).toEqual([]);
    await machine.run(script, { hosts: [`localhost:${port}`] });
    await machine.run(script, { network: 'allow' });
    expect(requests).toEqual(['/direct', '/direct', '/proxied']);
  });

  it.each(doormen())('is opened by $program', async (doorman) => {
    const { port } = await machine.listen();
    const backend = bubblewrap(findProgram('bwrap'), { hasOverlays: false, hasSizes: true, doorman });
    const sandbox = new Sandbox(backend, (await machine.sandbox({ hosts: [`localhost:${port}`] })).policy);
    expect((await machine.run(`curl -s localhost:${port}`, {}, { sandbox })).stdout).toBe('from the machine');
  });

  it("goes through the machine's own proxy, for listed hosts only", async () => {
    const { port, requests } = await machine.listen();
    process.env['HTTP_PROXY'] = `http://127.0.0.1:${port}`;
    const { error } = await machine.run('curl -sf http://api.shop.test/a && curl -sf http://other.test/b', {
      hosts: ['*.shop.test'],
    });
    expect(requests).toEqual(['http://api.shop.test/a']);
    expect(error).toContain('The sandbox refused other.test.');
  });

  it('gives two commands the same port', async () => {
    const both = ['one', 'two'].map((text) =>
      machine.run(
        `${serving(8123, text)} & ${onceReady(8123)}; touch ${text}; until [ -e one -a -e two ]; do sleep 0.05; done`,
      ),
    );
    expect((await Promise.all(both)).map(({ stdout }) => stdout)).toEqual(['one', 'two']);
  });

  it('opens a port that is served to the machine and to neighbours', async () => {
    const [neighbours, stop] = [new Neighbours(), new AbortController()];
    const port = await neighbours.portOf('web');
    const earlier = machine.run(`touch begun; ${onceReady(port)}`, { neighbours });
    await machine.run('until [ -e begun ]; do sleep 0.05; done');
    const server = machine.run(serving(port, 'page'), { serves: port, neighbours }, { signal: stop.signal });
    expect((await earlier).stdout).toBe('page');
    expect((await machine.run(onceReady(port), { network: 'allow' })).stdout).toBe('page');
    stop.abort();
    await server;
    expect(neighbours.relays.size).toBe(0);
  });
});

it.each([
  [
    { memory: 30 * 2 ** 20 },
    `node -e "b = Buffer.alloc(6e7, 1); setInterval(() => b, 1e3)"`,
    'limit of 30 MB of memory',
  ],
  [{ processes: 10 }, 'for i in $(seq 20); do sleep 60 & done; wait', 'limit of 10 processes'],
  [{ temporary: 2 ** 20 }, 'head -c 2000000 /dev/zero > /tmp/large', 'limit of 1 MB of temporary space'],
  [
    { temporary: 2 ** 20 },
    'for i in $(seq 99); do head -c 2000000 /dev/zero >> ~/large; sleep 0.1; done',
    'which HOME counts as',
  ],
])('names the limit that a command hits: %j', async (limits, script, named) => {
  const result = await machine.run(script, { limits });
  expect(result.exitCode).toBeGreaterThan(0);
  expect(result.error).toContain(named);
});

it('gives a cancelled command the time to clean up', async () => {
  const cancel = new AbortController();
  const script = `trap 'touch cleaned; exit' TERM; yes ready | head -n 2000; sleep 60 & wait`;
  const result = await machine.run(script, {}, { signal: cancel.signal, onOutput: () => cancel.abort() });
  expect(result.outcome).toBe('cancelled');
  expect(readdirSync(machine.checkout)).toEqual(['cleaned']);
});

it('blames the machine for a registry that does not answer, and not for one that lacks a package', async () => {
  const { port } = await machine.listen();
  const closed = await probePort('127.0.0.1', 0);
  machine.write({
    'home/.npmrc': `registry=http://127.0.0.1:${port}/\n@own:registry=http://localhost:${closed}/\n`,
  });
  const faults = [];
  for (const flags of ['', "--noproxy ''"]) {
    for (const host of [`127.0.0.1:${port}`, `localhost:${closed}`])
      faults.push(
        (await machine.run(`curl -s ${flags} ${host}; false`, { isSetup: true })).machineFault !== undefined,
      );
  }
  expect(faults).toEqual([false, true, false, true]);
});

it('blames the machine for a program that is missing', async () => {
  expect((await machine.run(['no-such-program'])).error).toContain('"no-such-program" was not found');
  expect(await machine.run('no-such-program sync')).toMatchObject({
    machineFault: { missingProgram: 'no-such-program' },
  });
});
