import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { itWith } from '@countersign/test-programs';
import { eventually, startCountersign } from '../harness';
import { httpError, startMockModel, toolCall } from '../harness/mock-model';
import { addProject, mutate, Session } from './testing/sessions';

const CONVERSATIONS = `query ($id: ID) { conversations(runId: $id) { id sessionId parentTurnId
  turns { id agent status waitingFor reply failure { kind message } usage { outputTokens costUsd } }
  transcript { nextOffset entries { id kind text status input output } } } }`;
const SETTINGS = 'text version problem roles { name resolvesTo }';
const KEY = 'plain words of a key';
/** In the command line of the slow agent's child. In a sandbox, it cannot learn the id that we know it by. */
const SLEEPER = `sleeper-${randomUUID()}`;

let countersign, mock, project;

beforeAll(async () => {
  mock = await startMockModel();
  const model = (name, provider) => ({ ...mock.settings(name, provider), apiKeyEnv: 'HARMLESS' });
  countersign = await startCountersign({
    env: { HARMLESS: KEY },
    settings: {
      models: {
        first: { ...model('first', 'anthropic'), maxOutputTokens: 8000 },
        second: { ...model('second', 'openai'), price: { input: 1, output: 2 } },
        third: model('third', 'google'),
      },
      agents: {
        echo: { command: ['sh', '-c', 'cat > prompt.txt; echo "$COUNTERSIGN_ROLE [$HARMLESS]"'] },
        broken: { command: ['sh', '-c', 'echo half > half.txt; echo No disk >&2; exit 3'] },
        slow: {
          command: ['sh', '-c', `echo once >> runs.txt; echo begun; sh -c 'sleep 600; :' ${SLEEPER}; :`],
        },
      },
      roles: { default: { prefer: ['first', 'second'], exclude: ['third', 'echo', 'broken', 'slow'] } },
    },
  });
  project = await addProject(countersign);
});

afterAll(async () => {
  await countersign.stop();
  await mock.stop();
});

/** Hands a goal to an agent. `until` gives its first conversation once the first turn matches. */
async function run(agent: string | null, projectId = project.id) {
  const input = {
    projectId,
    goal: 'Greet the user',
    mode: 'AGENT',
    approval: 'NONE',
    maxIterations: 1,
  };
  const { id } = await mutate(countersign, 'startRun', 'StartRunInput', { ...input, agent });
  const all = async () => (await countersign.graphql(CONVERSATIONS, { id })).conversations;
  const until = (turn: object) =>
    eventually(async () => {
      const [conversation] = await all();
      expect(conversation.turns[0]).toMatchObject(turn);
      return conversation;
    }, 40_000);
  const { sessionId } = await until({});
  const { workspacePath } = await new Session(countersign, sessionId, '').get('workspacePath');
  return { all, until, session: new Session(countersign, sessionId, workspacePath) };
}

const texts = ({ transcript }, kind) =>
  transcript.entries.flatMap((entry) => (entry.kind === kind ? entry.text : []));

it("gives a command the prompt but no model's key, and keeps the work of one that fails", async () => {
  const [echo, broken] = await Promise.all([run('echo'), run('broken')]);
  await echo.until({ status: 'SUCCEEDED', reply: 'developer []' });
  expect(echo.session.read('prompt.txt')).toContain('Greet the user');
  await broken.until({ failure: { kind: 'CRASHED', message: 'The command exited with 3.\nNo disk' } });
  expect((await broken.session.get('checkpoints { kind }')).checkpoints).toContainEqual({
    kind: 'WORKSPACE',
  });
});

it('falls back from a model at its limit, and redacts a key that arrives in pieces', async () => {
  const create = { changes: [{ type: 'CREATE', path: 'hello.txt', content: 'Hello\n' }] };
  mock.queue('first', [toolCall('apply_changes', create), httpError(429, 'Slow down', 3600)]);
  mock.queue('second', [`Done with ${KEY}.`], { chunkSize: 3 });
  const { until, session } = await run(null);
  const conversation = await until({ status: 'SUCCEEDED', agent: 'second' });
  expect(session.read('hello.txt')).toBe('Hello\n');
  expect(texts(conversation, 'NOTICE')).toEqual([
    'first answered 429: Slow down. It can be tried again in 1h.',
    'Falling back from first to second.',
  ]);
  expect(texts(conversation, 'MESSAGE')).toEqual([conversation.turns[0].reply]);
  expect(JSON.stringify(conversation)).not.toContain(KEY);
  expect(conversation.turns[0].usage.costUsd).toBeGreaterThan(0);
});

itWith('git-crypt')(
  'keeps what an agent writes into an encrypted file out of its transcript and the journal',
  async () => {
    const { id, repository } = await addProject(countersign);
    repository.git('crypt', 'init');
    repository.commit('Vault', { '.gitattributes': 'vault/** filter=git-crypt\n' });
    const changes = [{ type: 'CREATE', path: 'vault/a.txt', content: 'first launch codes\n' }];
    mock.queue('third', [
      toolCall('apply_changes', { changes }),
      toolCall('shell', { command: 'cd vault && echo "second launch codes" > b.txt' }),
      toolCall('ask_operator', { question: 'More?' }),
    ]);
    const { until, session } = await run('third', id);
    const conversation = await until({ waitingFor: 'ANSWER' });
    expect([session.read('vault/a.txt'), session.read('vault/b.txt')]).toEqual([
      'first launch codes\n',
      'second launch codes\n',
    ]);
    expect(texts(conversation, 'TOOL_CALL').slice(0, 2)).toEqual(
      Array(2).fill('A call about an encrypted file'),
    );
    const log = JSON.stringify(await session.get('timeline { nodes { summary data } }'));
    expect(log).toContain('A command about an encrypted file');
    expect(JSON.stringify([conversation, log, await session.get()])).not.toContain('launch codes');
    await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  },
);

it('waits out an outage, delegates, and withdraws the question of a cancelled turn', async () => {
  mock.queue('third', [
    httpError(529, 'Overloaded'),
    toolCall('delegate', { goal: 'Say who you are', agent: 'echo' }),
    toolCall('ask_operator', { question: 'More?' }),
  ]);
  const { all, until, session } = await run('third');
  const { id: questionId } = await eventually(async () => (await session.questions())[0] ?? null);
  await mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer: 'allow' });
  await eventually(async () => (await session.questions()).length === 2);
  const { turns } = await until({ waitingFor: 'ANSWER' });
  expect((await all())[1]).toMatchObject({ parentTurnId: turns[0].id, turns: [{ status: 'SUCCEEDED' }] });
  expect(JSON.stringify(mock.requests('third').at(-1).messages)).toContain('developer []');

  await countersign.graphql('mutation ($id: ID!) { cancelTurn(id: $id) { id } }', { id: turns[0].id });
  expect((await session.questions()).map(({ status }) => status)).toContain('WITHDRAWN');
});

it('stops an agent when its session ends', async () => {
  const { until, session } = await run('slow');
  await eventually(() => existsSync(path.join(session.workspace, 'runs.txt')));
  const processes = () =>
    execFileSync('ps', ['-axww', '-o', 'args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(SLEEPER));
  await eventually(() => processes().some((line) => line.endsWith(SLEEPER)));
  await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  await until({ status: 'CANCELLED' });
  await eventually(() => expect(processes()).toEqual([]));
});

it('after a restart, goes on with a waiting turn and does not repeat a command', async () => {
  mock.queue('third', [toolCall('ask_operator', { question: 'Which colour?' }), 'Blue it is.']);
  const [asking, slow] = await Promise.all([run('third'), run('slow')]);
  const { id, turns, transcript } = await asking.until({ status: 'WAITING', waitingFor: 'ANSWER' });
  await eventually(async () => texts((await slow.all())[0], 'MESSAGE').length > 0);
  await countersign.restart();

  await mutate(countersign, 'steerTurn', 'SteerTurnInput', { turnId: turns[0].id, text: 'Be quick.' });
  const [{ id: questionId }] = await asking.session.questions();
  await mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer: 'Blue' });
  await asking.until({ reply: 'Blue it is.' });
  expect(JSON.stringify(mock.requests('third').at(-1).messages)).toContain('Be quick.');
  const query = `{ conversation(id: "${id}") { transcript(offset: ${transcript.nextOffset}) { entries { id kind status } } } }`;
  expect((await countersign.graphql(query)).conversation.transcript.entries).toMatchObject([
    { id: transcript.entries[1].id, kind: 'TOOL_CALL', status: 'SUCCEEDED' },
    { kind: 'STEERING' },
    { kind: 'MESSAGE' },
  ]);

  await slow.until({ failure: { message: expect.stringContaining('server stopped') } });
  expect(slow.session.read('runs.txt')).toBe('once\n');
});

it('edits config.yml without losing a comment, a secret or an edit made on disk', async () => {
  const file = path.join(countersign.home, 'config.yml');
  const read = async () => (await countersign.graphql(`{ settings { ${SETTINGS} } }`)).settings;
  const save = (input) => mutate(countersign, 'saveSettings', 'SaveSettingsInput', input, SETTINGS);
  const before = await read();
  writeFileSync(file, `# Mine: ${KEY}\n${before.text}`);
  await expect(save({ text: '', version: before.version })).rejects.toMatchObject({ code: 'STALE' });

  const { text, version } = await read();
  expect(text).not.toContain(KEY);
  await expect(save({ text: 'roles: { planer: first }', version })).rejects.toThrow(
    'Did you mean "planner"?',
  );
  await save({ text: `${text}# More\n`, version });
  const fourth = {
    name: 'fourth',
    ...mock.settings('fourth'),
    apiKeyEnv: null,
    price: { input: 1, output: 2 },
  };
  await mutate(countersign, 'addModel', 'AddModelInput', fourth, SETTINGS);
  await mutate(
    countersign,
    'addAgent',
    'AddAgentInput',
    { name: 'gone', kind: 'COMMAND', command: ['no-such'] },
    SETTINGS,
  );
  const { roles } = await mutate(
    countersign,
    'setRole',
    'SetRoleInput',
    { role: 'qa', agent: 'fourth' },
    SETTINGS,
  );
  expect(roles).toContainEqual({ name: 'qa', resolvesTo: ['fourth'] });
  expect(readFileSync(file, 'utf8')).toMatch(new RegExp(`# Mine: ${KEY}[^]*# More`));

  mock.queue('fourth', ['OK']);
  expect((await countersign.cli(['model', 'list'])).stdout).toMatch(/qa +fourth/);
  expect(await countersign.cli(['model', 'test', 'fourth'])).toMatchObject({ code: 0 });
  expect(await countersign.cli(['model', 'test', 'gone'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"no-such" was not found'),
  });

  writeFileSync(file, 'models: [');
  expect(await read()).toMatchObject({ problem: expect.stringContaining('line 1'), roles });
});
