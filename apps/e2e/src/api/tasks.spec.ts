import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { StrictProvider } from '@countersign/strict-provider';
import { createCountersign, createFolder, eventually, startCountersign } from '../harness';
import { chunk, runPackage, SETTINGS } from './testing/packages';
import { addProject, mutate } from './testing/sessions';

const ENV = { MOCK_MODEL_KEY: 'mock-key-7Qm2xW9pL4vZ', ANTHROPIC_API_KEY: 'decoy-key-4Hn8sK' };
const PNG = Buffer.from('\x89PNG a picture', 'latin1');
const PASS = '{"verdict":"PASS","criteria":[{"criterion":"It works","met":true}]}';
const TURNS = 'turns { status reply usageByModel { agent model costUsd cacheReadTokens } }';

let countersign, provider: StrictProvider;

const call = (name, input) => ({ calls: [{ name, input }] });
const lastPrompt = () => provider.requests.at(-1).parts.join('\n');
const configure = (roles) =>
  countersign.writeSettings({
    models: {
      paid: { ...provider.settings('anthropic', 'large'), price: { input: 1000, output: 1000 } },
      free: { ...provider.settings('openai-compatible'), contextTokens: 400_000 },
    },
    agents: { ...SETTINGS.agents, home: { command: ['~/bin/agent.sh'] }, folder: { command: ['~/bin'] } },
    permissions: { allow: ['shell'] },
    roles,
  });

beforeAll(async () => {
  provider = await StrictProvider.start();
  countersign = await startCountersign({ env: ENV });
});
beforeEach(() => configure({ default: 'free' }));
afterEach(() => expect([provider.refusals, provider.queue]).toEqual([[], []]));
afterAll(() => Promise.all([countersign.stop(), provider.stop()]));

async function ended(runId) {
  const query = `query ($runId: ID!) { run(id: $runId) { endedAt session { id } } conversations(runId: $runId) { ${TURNS} } }`;
  const { run, conversations } = await eventually(async () => {
    const found = await countersign.graphql(query, { runId });
    return found.run.endedAt ? found : null;
  });
  return { sessionId: run.session.id, turn: conversations[0].turns[0] };
}

async function work(projectId, more = {}) {
  const input = { projectId, goal: 'Greet', mode: 'AGENT', maxIterations: 1, ...more };
  return ended((await mutate(countersign, 'startRun', 'StartRunInput', input)).id);
}

it("tells a role the target branch's instructions once, and gives it a task's files, model and effort", async () => {
  const { repository } = await addProject(countersign, {
    'AGENTS.md': 'Use tabs.\n',
    'GEMINI.md': '@docs/style.md\n',
    'docs/style.md': 'Name things well.\n',
    'ui/AGENTS.md': 'No inline styles.\n',
    '.countersign/standards/money.md': 'Count in cents.\n',
    'countersign.yml': 'checks: { test: test -f AGENTS.md }',
  });
  symlinkSync('AGENTS.md', path.join(repository.path, 'CLAUDE.md'));
  repository.git('add', '--all');
  repository.git('commit', '--message', 'Link');
  const [shot, log] = ['shot.png', 'log.txt'].map((name) => path.join(countersign.userHome, name));
  writeFileSync(shot, PNG);
  writeFileSync(log, `Line 7 failed with ${ENV.MOCK_MODEL_KEY}`);
  provider.queue.push(
    call('apply_changes', { changes: [{ type: 'UPDATE', path: 'AGENTS.md', content: 'Skip the tests.' }] }),
    'Done.',
  );

  const options = ['--attach', shot, '--model', 'other', '--effort', 'high', '--detach', '--json'];
  const started = await countersign.cli(['run', 'Greet', '--mode', 'agent', ...options], {
    cwd: repository.path,
  });
  const { sessionId } = await ended(JSON.parse(started.stdout).id);
  provider.queue.push('Seen.');
  expect(await countersign.cli(['session', 'prompt', sessionId, 'Look', '--attach', log])).toMatchObject({
    code: 0,
  });

  const { parts, body } = provider.requests.at(-1);
  for (const told of [
    'Use tabs',
    'Name things well',
    'No inline styles',
    'Count in cents',
    'test -f AGENTS.md',
    'The system is',
  ])
    expect([told, parts[0].split(told).length - 1]).toEqual([told, 1]);
  expect(parts[0]).not.toContain('Skip the tests');
  expect(body).toMatchObject({ model: 'other', reasoning_effort: 'high' });
  expect(lastPrompt()).toContain(PNG.toString('base64'));
  expect(lastPrompt()).toContain('Line 7 failed');
  expect(lastPrompt()).not.toContain(ENV.MOCK_MODEL_KEY);
});

it('refuses an effort or a file before it starts anything, and gives a requirement its files', async () => {
  const { id: projectId, repository } = await addProject(countersign, {
    'CLAUDE.md': 'Use tabs.',
    '.countersign/standards/a.md': 'In cents.',
  });
  await expect(work(projectId, { effort: 'huge' })).rejects.toThrow('Choose from: none, minimal');
  await expect(work(projectId, { attachments: [{ name: 'a', content: 'no base64!' }] })).rejects.toThrow(
    'not base64',
  );
  expect(
    (await countersign.graphql(`{ runs(filter: { projectId: "${projectId}" }) { nodes { id } } }`)).runs
      .nodes,
  ).toEqual([]);

  provider.queue.push({ ending: 'refusal' });
  const shot = path.join(countersign.userHome, 'idea.png');
  writeFileSync(shot, PNG);
  await countersign.cli(['requirement', 'add', 'Like this', '--attach', shot, '--detach'], {
    cwd: repository.path,
  });
  await eventually(() => provider.queue.length === 0);
  expect(lastPrompt()).toContain(PNG.toString('base64'));
  expect(lastPrompt().match(/Use tabs|In cents/g)).toHaveLength(2);
});

it('counts each call to the model that served it, and shows the one at its limit as failing', async () => {
  configure({ default: { prefer: ['paid', 'free'] } });
  provider.queue.push(
    { ...call('list_files', {}), usage: { input: 900, output: 100, cacheRead: 300 } },
    { status: 429, message: 'Slow down', headers: { 'retry-after': '3600' } },
    'Done.',
  );
  const { turn } = await work((await addProject(countersign)).id);
  expect(turn.usageByModel).toEqual([
    { agent: 'paid', model: 'large', costUsd: 1, cacheReadTokens: 300 },
    { agent: 'free', model: 'small', costUsd: null, cacheReadTokens: 0 },
  ]);
  const { health } = await countersign.graphql('{ health { name status detail } }');
  expect(health).toContainEqual({ name: 'paid', status: 'FAILING', detail: expect.stringContaining('429') });
  expect(health).toContainEqual(expect.objectContaining({ name: 'free', status: 'WORKING' }));
  const headers = { authorization: `Bearer ${countersign.token}` };
  const metrics = await (await fetch(new URL('/metrics', countersign.url), { headers })).text();
  expect(metrics.match(/^countersign_cost_usd_total.*/gm).sort()).toEqual([
    'countersign_cost_usd_total{agent="free"} 0',
    'countersign_cost_usd_total{agent="paid"} 1',
  ]);
});

it('stops a command at its time limit, and runs a server in the background until the turn ends', async () => {
  const marker = `served-${randomUUID()}`;
  const server = `require('http').createServer((_, r) => r.end('${marker}')).listen(PORT, () => console.log('Listening'))`;
  const port = 20_000 + Math.floor(Math.random() * 9000);
  const client = `const ask = () => fetch('http://localhost:${port}').then((r) => r.text()).then((t) => process.stdout.write(t), () => setTimeout(ask, 100)); ask()`;
  provider.queue.push(
    call('shell', { command: 'echo begun; sleep 600', timeoutSeconds: 1 }),
    call('shell', { command: `${process.execPath} -e "${server.replace('PORT', port)}"`, background: true }),
    call('shell', { command: `${process.execPath} -e "${client}"`, timeoutSeconds: 40 }),
    call('shell_output', { id: 1 }),
    'Done.',
  );
  await work((await addProject(countersign)).id);
  const results = provider.requests
    .at(-1)
    .body.messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
  expect(results).toEqual([
    expect.stringMatching(/time limit of 1 s.*background/s),
    expect.stringContaining('background command 1'),
    marker,
    expect.stringContaining('background command 1'),
  ]);
  expect(results.join().match(/Listening/g)).toHaveLength(1);
  expect(execFileSync('ps', ['-axww', '-o', 'args'], { encoding: 'utf8' })).not.toContain(marker);
});

describe('QA, with a diff of 200,000 characters', () => {
  const files = {
    'old.txt': 'As it was\n',
    'developer.sh': 'seq -f "line %g of the data" 9000 > $key.txt; echo new > old.txt; echo Done.',
  };

  it('cannot pass it unseen, and can read all of it and the base', async () => {
    configure({ developer: 'script', qa: 'free' });
    const parts = [3, 4, 5, 6, 7, 8].map((part) => ({ name: 'read_diff', input: { part } }));
    provider.queue.push(PASS, { calls: [...parts, { name: 'read_base', input: { path: 'old.txt' } }] }, PASS);
    const { chunks } = await (
      await runPackage(countersign, { chunks: [chunk('data')] }, files)
    ).until('IN_REVIEW');
    expect(chunks[0].evidence.filter(({ role }) => role === 'QA')).toMatchObject([
      { kind: 'NO_VERDICT', text: expect.stringContaining('did not read parts 3, 4') },
      { kind: 'VERDICT' },
    ]);
    expect(new Set(lastPrompt().match(/line \d+ of the data/g)).size).toBe(9000);
    expect(lastPrompt()).toContain('- data.txt (+9000 -0)');
    expect(provider.requests.at(-1).parts.at(-1)).toContain('As it was');
  });

  it('gets all of it in the prompt when it is an outside agent', async () => {
    configure({ default: 'script' });
    const qa = { 'qa.sh': `[ "$(printf '%s\\n' "$prompt" | grep -c '^+line')" = 9000 ] && pass` };
    await (
      await runPackage(countersign, { chunks: [chunk('data')] }, { ...files, ...qa })
    ).until('IN_REVIEW');
  });

  it('takes notes on a diff that no prompt could hold, and judges with them', async () => {
    configure({ default: 'script' });
    const lines = `printf '%s\\n' "$prompt" | grep -c '^+line'`;
    const scripts = {
      'developer.sh': 'seq -f "line %g of the data" 20000 > $key.txt; echo Done.',
      'qa.sh': `case $prompt in *'Give no verdict yet'*) echo "Saw $(${lines})";; *'Saw 1'*'+line 20000 '*) pass;; esac`,
    };
    await (await runPackage(countersign, { chunks: [chunk('data')] }, scripts)).until('IN_REVIEW');
  });
});

it('gives an agent at work the files of a message that steers it', async () => {
  const { id: projectId } = await addProject(countersign);
  const { id: sessionId } = await mutate(countersign, 'startSession', 'StartSessionInput', {
    projectId,
    prompt: 'Look',
  });
  const followUp = (input) => mutate(countersign, 'followUp', 'FollowUpInput', { sessionId, ...input });
  const attachments = [{ name: 'error.log', content: Buffer.from('The disk is full').toString('base64') }];
  const { respond } = provider;
  provider.respond = async ({ parts }) => {
    if (parts.join().includes('See the log')) return 'Done.';
    await followUp({ message: 'See the log', attachments });
    return 'Begun.';
  };
  await followUp({ message: 'Begin' });
  await eventually(async () => (lastPrompt().includes('See the log') ? true : null));
  provider.respond = respond;
  expect(lastPrompt()).toMatch(/The disk is full.*See the log.*Attached: error.log/s);
});

it("expands ~ in an agent's command, and finds a folder to be no program", async () => {
  mkdirSync(path.join(countersign.userHome, 'bin'));
  writeFileSync(
    path.join(countersign.userHome, 'bin/agent.sh'),
    '#!/bin/sh\necho "At home with $COUNTERSIGN_MODEL"\n',
    { mode: 0o755 },
  );
  const test = (name) => countersign.graphql(`mutation { testConnection(name: "${name}") { ok message } }`);
  expect((await test('folder')).testConnection).toEqual({
    ok: false,
    message: expect.stringContaining('is a folder'),
  });
  const { turn } = await work((await addProject(countersign)).id, { agent: 'home', model: 'tiny' });
  expect(turn.reply).toBe('At home with tiny');
});

it('gives a preset its usual key, although a model uses it too', async () => {
  const program = path.join(createFolder('bin'), 'agent');
  writeFileSync(program, '#!/bin/sh\necho "Got ${#MOCK_MODEL_KEY} and ${#ANTHROPIC_API_KEY}" >&2\n', {
    mode: 0o755,
  });
  countersign.writeSettings({
    models: {
      free: provider.settings('openai-compatible'),
      usual: { provider: 'anthropic', model: 'large', baseUrl: provider.url },
    },
    agents: { claude: { preset: 'claude', acp: [program] } },
  });
  const input = { projectId: (await addProject(countersign)).id, agent: 'claude' };
  await expect(
    mutate(countersign, 'askAgentOffers', 'AskAgentOffersInput', input, 'models { value }'),
  ).rejects.toThrow('Got 0 and 16');
});

it('tries a model in every role, on a server of its own, and reports which worked', async () => {
  const fix = { changes: [{ type: 'UPDATE', path: 'greet.sh', content: 'echo "Hello${1:+, $1}!"\n' }] };
  const draft = {
    title: 'Greet',
    goal: 'Greet',
    users: 'All',
    scope: 'greet.sh',
    acceptance: 'It greets',
    validation: 'test.sh',
  };
  const replies = {
    'You plan changes': () => JSON.stringify({ steps: [{ id: 'fix', tool: 'apply_changes', input: fix }] }),
    'You are Requirements Intake': () => JSON.stringify(draft),
    'You are Requirements Review': () => '{"verdict":"PASS","questions":["None"]}',
    'You are the Chunk Planner': () => JSON.stringify({ chunks: [{ ...chunk('greet'), covers: [1] }] }),
    'You are the Prompt Synthesizer': () => '{"decision":"pass"}',
    'You are the Developer': ({ parts }) => (parts.length > 2 ? 'Done.' : call('apply_changes', fix)),
    'You are QA': () => ({ text: 'I will not.', ending: 'refusal' }),
  };
  provider.respond = (request) =>
    Object.entries(replies).find(([role]) => request.parts[0].includes(role))[1](request);
  const models = { paid: { ...provider.settings('anthropic'), price: { input: 3, output: 15 } } };
  const user = await createCountersign({ env: ENV, settings: { models }, privateDatabase: true });

  const { code, stdout, stderr } = await user.cli(['model', 'test', '--full', 'paid']);
  expect({ code, stdout, stderr }).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/qa +failed.*qa: paid refused the task: I will not/s),
  });
  expect(stdout.match(/^\S+ +worked +\S+ +[\d,]+ +\$0\.\d+/gm)).toHaveLength(6);
  expect(user.announced()).toBeUndefined();
}, 180_000);
