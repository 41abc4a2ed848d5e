import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { REDACTION_MASK } from '@countersign/core';
import { type Countersign, createRepository, eventually, ROOT, startCountersign } from '../harness';
import { type MockModel, startMockModel, toolCall } from '../harness/mock-model';
import { StartedRun } from './testing/runs';

const EVERYTHING = path.join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const TOKEN = ['ghp', 'q7Zk2Xw9Lm4Rt8Vb'.repeat(3).slice(0, 36)].join('_');
const AGENT = { mode: 'AGENT', maxIterations: 1 };

let model: MockModel;
let countersign: Countersign;

beforeAll(async () => {
  model = await startMockModel();
  countersign = await startCountersign({
    env: model.env,
    settings: {
      sandbox: 'off',
      models: { mock: model.settings('mock') },
      permissions: { deny: [{ command: 'git push' }] },
      mcpServers: {
        everything: { command: process.execPath, args: [EVERYTHING] },
        broken: { command: 'sh', args: ['-c', 'exit 3'] },
      },
    },
  });
});

afterAll(async () => {
  await countersign.stop();
  await model.stop();
});

function toolResults(): unknown[] {
  const messages = model.requests('mock').at(-1)?.messages ?? [];
  return messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
}

const shell = (id: string, command: string, rest = {}): object => ({
  id,
  description: id,
  tool: 'shell',
  input: { command },
  ...rest,
});
const skill = (name: string, more = ''): string =>
  `---\nname: ${name}\ndescription: About ${name}\n${more}---\nDo ${name}.\n`;

it('shows a model no image, secret or denied file, and keeps it from writing the mask back', async () => {
  const repository = createRepository({
    'countersign.yml':
      'checks: { test: "echo 2 tests failed; false" }\npermissions: { deny: [{ path: private }] }\n',
    'logo.png': Buffer.from('89504e470d0a1a0a0000', 'hex'),
    'settings.ini': `token=${TOKEN}\n`,
    'private/notes.txt': 'token=mine\n',
    '.agents/skills/release/SKILL.md': skill('release', 'checks: [test]\n'),
  });
  const masked = `token=${REDACTION_MASK}\n`;
  model.queue('mock', [
    toolCall('read_file', { path: 'logo.png' }),
    toolCall('read_file', { path: 'settings.ini' }),
    toolCall('apply_changes', {
      changes: [{ type: 'UPDATE', path: 'settings.ini', content: `${masked}a=1\n` }],
    }),
    toolCall('read_file', { path: 'private/notes.txt' }),
    toolCall('search', { pattern: 'token=' }),
    toolCall('read_skill', { name: 'release' }),
    toolCall('run_checks', { check: 'test' }),
    'Done.',
  ]);
  const { session } = await (await StartedRun.start(countersign, repository, AGENT)).ended();

  expect(toolResults()).toEqual([
    'logo.png is binary: PNG image, 10 bytes.',
    masked,
    expect.stringContaining('Nothing was changed'),
    expect.stringContaining('The deny rule for path "private" in countersign.yml'),
    `settings.ini:1: ${masked.trim()}`,
    expect.stringMatching(/Do release\.[^]*- test/),
    expect.stringContaining('2 tests failed'),
  ]);
  expect(readFileSync(path.join(session.workspacePath, 'settings.ini'), 'utf8')).toBe(`token=${TOKEN}\n`);
  const decisions = session.timeline.nodes.filter(({ type }) => type.startsWith('permission.'));
  expect(decisions.filter(({ summary }) => summary.includes('“Read ')).map(({ type }) => type)).toEqual([
    'permission.denied',
  ]);
});

it('tells a model which tests failed, and spares it the log', async () => {
  const repository = createRepository({
    'countersign.yml': 'checks: { test: node --test --test-reporter=tap }\n',
    'a.test.js': `const test = require('node:test');
      test('is fine', () => console.log('chatter'));
      test('adds', () => require('node:assert').equal(1, 2));`,
  });
  const edit = toolCall('apply_changes', { changes: [{ type: 'CREATE', path: 'a.txt', content: 'a' }] });
  model.queue('mock', [edit, toolCall('run_checks', {}), 'Done.', 'I give up.']);
  await (await StartedRun.start(countersign, repository, { ...AGENT, maxIterations: 2 })).ended();

  const requests = model.requests('mock');
  const toolResult = requests.at(-2)?.messages.at(-1)?.content;
  const fixPrompt = requests.at(-1)?.messages.at(-1)?.content;
  for (const text of [toolResult, fixPrompt]) {
    expect(text).toMatch(/FAILED adds \(a\.test\.js:3.*\nAssertionError: 1 == 2/);
    expect(text).not.toContain('chatter');
  }
});

it('asks before commands and MCP tools, holds to a denial, and remembers "always" until it is revoked', async () => {
  const repository = createRepository();
  model.queue('mock', [
    toolCall('shell', { command: 'touch denied' }),
    toolCall('everything__echo', { message: 'one' }),
    toolCall('shell', { command: 'touch denied' }),
    toolCall('everything__echo', { message: 'two' }),
    toolCall('ask_operator', { question: 'Which colour?' }),
    toolCall('shell', { command: 'echo green | tee colour' }),
    'Done.',
  ]);
  const run = await StartedRun.start(countersign, repository, AGENT);
  expect(await run.answer('reject')).toMatchObject({
    details: expect.stringContaining('touch denied'),
    options: ['allow', 'always', 'deny'],
  });
  expect((await run.answer('always')).details).toContain('"message": "one"');
  expect((await run.answer('Green')).text).toBe('Which colour?');
  await run.answer('approve');
  const { session } = await run.ended();

  const final = expect.stringContaining('that is final');
  expect(toolResults()).toEqual([final, 'Echo: one', final, 'Echo: two', 'Green', 'green\n']);
  expect(existsSync(path.join(session.workspacePath, 'denied'))).toBe(false);

  const stored = JSON.parse((await countersign.cli(['permission', 'list', '--json'])).stdout);
  expect(stored).toMatchObject([{ tool: 'everything__echo' }]);
  expect((await countersign.cli(['permission', 'revoke', stored[0].id.slice(0, 8)])).code).toBe(0);
  model.queue('mock', [toolCall('everything__echo', { message: 'three' }), 'Done.']);
  const later = await StartedRun.start(countersign, repository, AGENT);
  expect((await later.answer('deny')).text).toContain('echo on the MCP server everything');
  await later.ended();
});

it('runs shell steps after setup, checkpoints only their writes, and lets a deny rule beat the approval', async () => {
  const repository = createRepository({
    'countersign.yml': 'setup: echo ready > made\n',
    '.gitignore': 'made\n',
  });
  const steps = [
    shell('write', 'cat made | tee declared > undeclared', { writes: ['declared'] }),
    shell('fail', 'printf "1%%\\r\\033[32mok\\033[0m\\n"; exit 3', { writes: [], dependsOn: ['write'] }),
    shell('push', 'true && git push', { writes: [], dependsOn: ['write'] }),
  ];
  const { plans, session } = await (
    await StartedRun.start(countersign, repository, { mode: 'EXECUTE', plan: { steps } })
  ).ended();
  expect(plans[0]?.steps).toMatchObject([
    { status: 'SUCCEEDED' },
    { status: 'FAILED', output: 'ok\nExit code 3.' },
    { status: 'FAILED', output: expect.stringContaining('"git push" in config.yml') },
  ]);
  const history = await countersign.graphql(
    'query ($id: ID!) { session(id: $id) { checkpoints { commit description } } }',
    { id: session.id },
  );
  const { commit } = history.session.checkpoints.find(({ description }) => description.startsWith('Ran cat'));
  expect(repository.git('-C', session.workspacePath, 'show', '--name-only', '--format=', commit)).toBe(
    'declared',
  );
});

it('names a bad skill and a broken MCP server, and lists the rest', async () => {
  const repository = createRepository({
    'countersign.yml': 'checks: { test: "true" }\n',
    '.countersign/skills/release/SKILL.md': skill('release', 'checks: [test, make docs]\n'),
    '.claude/skills/release/SKILL.md': skill('release'),
    '.claude/skills/bad/SKILL.md': 'No frontmatter',
  });
  repository.write('.agents/skills/uncommitted/SKILL.md', skill('uncommitted'));
  mkdirSync(path.join(countersign.home, 'skills/mine'), { recursive: true });
  writeFileSync(path.join(countersign.home, 'skills/mine/SKILL.md'), skill('mine'));
  const cli = (...args: string[]): ReturnType<Countersign['cli']> =>
    countersign.cli(args, { cwd: repository.path });

  expect(JSON.parse((await cli('skill', 'list', '--json')).stdout)).toMatchObject({
    nodes: [{ name: 'release', checks: [{ check: 'test' }, { command: 'make docs' }] }, { name: 'mine' }],
    problems: [expect.stringContaining('.claude/skills/bad/SKILL.md')],
  });
  expect(await cli('tool', 'list')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('everything__echo'),
    stderr: expect.stringMatching(/"broken" did not start.*code 3/),
  });
  expect((await cli('doctor')).stdout).toMatch(/MCP servers.*"broken"/);
});

it('does not repeat a command that a crash interrupted', async () => {
  const counter = path.join(countersign.userHome, 'starts');
  model.queue('mock', [toolCall('shell', { command: `echo start >> ${counter}; sleep 600` }), 'Done.']);
  const run = await StartedRun.start(countersign, createRepository(), AGENT);
  await run.answer('allow');
  await eventually(() => existsSync(counter));
  await countersign.kill();
  await countersign.start();
  await run.ended();
  expect(toolResults()).toEqual([expect.stringContaining('It was not repeated')]);
  expect(readFileSync(counter, 'utf8')).toBe('start\n');
});
