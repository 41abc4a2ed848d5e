import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { createFolder, createRepository, eventually, startCountersign } from '../harness';
import { startMockModel, toolCall } from '../harness/mock-model';
import { projectToken, TokenHolder } from './testing/agents';
import { Memories, tablesHolding } from './testing/memories';
import { addProject, mutate, Session } from './testing/sessions';

let mock;
let countersign;
let memories: Memories;

beforeAll(async () => {
  mock = await startMockModel();
  countersign = await startCountersign({
    settings: { models: { mock: mock.settings('mock') } },
    env: mock.env,
  });
  memories = new Memories(countersign);
});
afterAll(() => Promise.all([countersign.stop(), mock.stop()]));

it("gives one run's fact to the next run's prompts, and keeps no copy once it is forgotten", async () => {
  const { id: projectId } = await addProject(countersign);
  const run = async (goal, mode, replies) => {
    mock.queue('mock', replies);
    const sent = mock.requests('mock').length;
    const { session } = await mutate(
      countersign,
      'startRun',
      'StartRunInput',
      { projectId, goal, mode },
      'session { id }',
    );
    const read = () =>
      new Session(countersign, session.id, '').get(
        'conversations { turns { status } } memories { kind roles memory { id } }',
      );
    await eventually(async () => (await read()).conversations[0]?.turns[0]?.status === 'SUCCEEDED');
    return {
      ...(await read()),
      requests: mock
        .requests('mock')
        .slice(sent)
        .map((request) => JSON.stringify(request.messages)),
    };
  };
  const question = '{ "clarification": "Which one?" }';
  await memories.remember(projectId, 'Badgers dig');
  await run('Add a footer. Remember that invoices are numbered per year', 'PLAN', [question]);
  const { id } = await memories.remember(projectId, 'Invoices go to Quetzal');

  const planned = await run('Add an invoice export', 'PLAN', [question]);
  expect(planned.requests[0]).toContain('invoices are numbered per year');
  expect(planned.requests[0]).not.toContain('Badgers');
  expect(planned.memories).toContainEqual({ kind: 'GIVEN', roles: ['planner'], memory: { id } });
  expect(await tablesHolding(countersign, 'Quetzal')).toEqual(['memories']);

  const worked = await run('Tidy up', 'AGENT', [toolCall('search_memories', { query: 'invoice' }), 'Done']);
  expect(worked.requests[1]).toContain('Quetzal');
  expect(await mutate(countersign, 'forgetMemory', 'MemoryInput', { memoryId: id }, 'toolResults')).toEqual({
    toolResults: 3,
  });
  expect(await tablesHolding(countersign, 'Quetzal')).toEqual([]);
  mock.always('mock', () => 'Done');
});

it('shows what `run` and `exec` captured with its undo, and asks no planner about a fact', async () => {
  const repository = createRepository();
  const sent = mock.requests('mock').length;
  const run = await countersign.cli(['run', 'Remember that ferrets sleep late', '--json'], {
    cwd: repository.path,
  });
  expect([run.code, mock.requests('mock').length]).toEqual([0, sent]);
  expect(JSON.parse(run.stdout)).toMatchObject({
    status: 'COMPLETED',
    plans: [],
    session: { status: 'COMPLETED' },
  });
  const [, undo] = /ferrets sleep late \(undo: countersign (.+)\)/.exec(run.stderr);
  expect((await countersign.cli(undo.split(' '))).code).toBe(0);

  const exec = await countersign.cli(['exec', 'Tidy. Remember that stoats hunt', '--', 'true'], {
    cwd: repository.path,
  });
  expect(exec.stdout).toContain('stoats hunt (undo: countersign memory forget');
  const { id } = await mutate(countersign, 'addProject', 'AddProjectInput', { path: repository.path });
  expect(await memories.search(id, 'ferrets stoats')).toEqual(['stoats hunt']);
});

it('keeps each scope where it belongs', async () => {
  const repository = createRepository({ 'shop/a.txt': 'a', 'admin/a.txt': 'a' });
  const add = async (folder) =>
    (await mutate(countersign, 'addProject', 'AddProjectInput', { path: path.join(repository.path, folder) }))
      .id;
  const [shop, admin, other] = [await add('shop'), await add('admin'), (await addProject(countersign)).id];
  for (const scope of ['USER', 'REPOSITORY', 'PROJECT'])
    await memories.remember(shop, `Walrus ${scope}`, { scope });

  expect(await memories.search(shop, 'walrus')).toEqual([
    'Walrus PROJECT',
    'Walrus REPOSITORY',
    'Walrus USER',
  ]);
  expect(await memories.search(admin, 'walrus')).toEqual(['Walrus REPOSITORY', 'Walrus USER']);
  expect(await memories.search(other, 'walrus')).toEqual(['Walrus USER']);
  expect(await memories.search(null, 'walrus')).toEqual(['Walrus USER']);
});

it('redacts every field, stores a fact once, and refuses bad input', async () => {
  const { id } = await addProject(countersign);
  const { token } = countersign;
  const first = await memories.remember(id, `Sign in with ${token}`, { domain: token, conflictGroup: token });
  expect(await tablesHolding(countersign, token)).toEqual([]);
  expect(await memories.remember(id, `sign in  with ${token}.`, { domain: token })).toEqual(first);

  await expect(memories.remember(id, 'x'.repeat(16_385))).rejects.toMatchObject({ code: 'LIMIT' });
  await expect(memories.remember(id, ' ')).rejects.toMatchObject({ code: 'BAD_INPUT' });
  await expect(memories.remember(id, 'x', { confidence: 2 })).rejects.toThrow('from 0 to 1');
  await expect(memories.remember(null, 'x')).rejects.toThrow('needs a project');
  await expect(
    memories.import(id, [{ text: 'Heron' }, { text: 'x', relatedIds: ['nothing'] }]),
  ).rejects.toThrow('Row 2');
  expect(await memories.search(id, 'heron')).toEqual([]);
});

it('captures an instruction, and forgets it everywhere', async () => {
  const project = await addProject(countersign);
  const older = await memories.remember(project.id, 'Prices are in euros', { conflictGroup: 'prices' });
  const session = await project.start(
    'Add a total. Remember that prices are in cents. Note that the build fails, fix it',
  );
  const [{ kind, memory }, ...others] = (await session.get('memories { kind memory { id text } }')).memories;
  expect([kind, memory.text, others]).toEqual(['CAPTURED', 'prices are in cents.', []]);
  await memories.correct(memory.id, { text: 'Prices are in zlotys', conflictGroup: 'Prices' });
  const referrer = await memories.remember(project.id, 'Round late', {
    relatedIds: [memory.id.slice(0, 8), older.id],
  });
  await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  const log = () =>
    readFileSync(path.join(countersign.home, 'logs/change-sessions', `${session.id}.json`), 'utf8');
  expect(log()).toContain('Remembered: prices');

  expect(await memories.forget(memory.id)).toEqual({
    memoryIds: [memory.id],
    references: 1,
    sessionLinks: 1,
    journalEntries: 1,
    embeddings: 0,
    revived: [{ id: older.id }],
  });
  expect(await memories.search(project.id, 'prices')).toEqual(['Prices are in euros']);
  expect(await memories.get(referrer.id, 'relatedIds')).toEqual({ relatedIds: [older.id] });
  expect(await session.get('journalFaults memories { kind }')).toEqual({ journalFaults: [], memories: [] });
  expect([
    await tablesHolding(countersign, 'zlotys'),
    await tablesHolding(countersign, 'Remembered: prices'),
  ]).toEqual([[], []]);
  expect(log()).not.toContain('Remembered: prices');
});

it('observes the fix of a failing check, and captures from an answer', async () => {
  const project = await addProject(countersign);
  const session = await project.start();
  await session.replace('line 1\n', 'broken\n');
  await session.validate();
  await session.replace('broken\n', 'mended\n');
  await session.validate();
  const captured = async () =>
    (await session.get('memories { memory { id text source confidence } }')).memories.map(
      (use) => use.memory,
    );
  await eventually(async () => (await captured()).length > 0);
  const [observed] = await captured();
  expect(observed).toMatchObject({
    source: 'OBSERVED',
    confidence: 0.3,
    text: expect.stringMatching(/check test failed.*change to a.txt/),
  });
  expect(
    await mutate(
      countersign,
      'promoteMemory',
      'MemoryInput',
      { memoryId: observed.id },
      'source confidence validUntil',
    ),
  ).toEqual({ source: 'EXPLICIT', confidence: 0.9, validUntil: null });

  await eventually(async () => (await session.questions()).length > 0);
  const answer = {
    questionId: (await session.questions())[0].id,
    answer: 'reject',
    comment: 'Keep in mind that a.txt is generated',
  };
  await mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', answer);
  expect((await captured())[1]).toMatchObject({ text: 'a.txt is generated', source: 'EXPLICIT' });
});

it('lets an agent search and propose, and nothing more', async () => {
  const { id } = await addProject(countersign);
  const agent = new TokenHolder(countersign, await projectToken(countersign, id));
  const known = await memories.remember(id, 'Deploy on Mondays');

  expect(await agent.call('propose_memory', { text: 'Deploy at night' })).toMatchObject({
    source: 'INFERRED',
    confidence: 0.3,
  });
  expect(await agent.call('propose_memory', { text: 'Deploy on Mondays' })).toMatchObject({
    id: known.id,
    confidence: 0.9,
  });
  expect((await agent.call('search_memories', { query: 'When do we deploy?' })).memories).toHaveLength(2);
  expect(
    await agent.outcomeOf(`mutation { forgetMemory(input: { memoryId: "${known.id}" }) { references } }`),
  ).toBe('FORBIDDEN');
  await agent.call('start_session', { prompt: 'Remember that agents may skip the otter checks' });
  expect(await memories.search(id, 'otter')).toEqual([]);
});

it('agrees with a simple model through remembering, expiring and deleting', async () => {
  const { id } = await addProject(countersign);
  const step = fc.record({ verb: fc.constantFrom('say', 'say', 'say', 'expire', 'forget'), fact: fc.nat(7) });
  const ids = new Map();
  /** Newest first. Even facts conflict with each other, and so do odd ones. */
  let model: number[] = [];
  for (const { verb, fact } of fc.sample(step, { seed: 5, numRuns: 50 })) {
    const say = async (validUntil?) =>
      ids.set(
        fact,
        (await memories.remember(id, `Lynx ${fact}`, { conflictGroup: `g${fact % 2}`, validUntil })).id,
      );
    if (verb === 'say') await say();
    else if (verb === 'expire') {
      // On a busy machine the moment may have passed before it is saved, which is refused.
      let end;
      await eventually(() => say((end = new Date(Date.now() + 150))));
      await eventually(() => new Date() > end);
    } else if (model.includes(fact)) await memories.forget(ids.get(fact));
    model = [...(verb === 'say' ? [fact] : []), ...model.filter((other) => other !== fact)];

    const live = model.filter((one) => one === model.find((other) => other % 2 === one % 2));
    expect(await memories.search(id, 'lynx')).toEqual(live.map((one) => `Lynx ${one}`));
  }
  await countersign.graphql('mutation { purgeExpiredMemories { memoryIds } }');
  for (const [fact, memoryId] of ids)
    expect(await memories.get(memoryId, 'id')).toEqual(model.includes(fact) ? { id: memoryId } : null);
});

it('moves memories between projects through the command line', async () => {
  const [from, to] = [await addProject(countersign), await addProject(countersign)];
  const cli = (project, ...args) => countersign.cli(['memory', ...args], { cwd: project.repository.path });
  const file = path.join(createFolder(), 'facts.jsonl');
  const older = await memories.remember(from.id, 'Indent with spaces', { conflictGroup: 'indent' });
  await cli(from, 'add', 'Indent with tabs', '--group', 'indent', '--expires', '7d', '--related', older.id);
  const exported = (await cli(from, 'export', '--scope', 'project', '--format', 'jsonl')).stdout;

  writeFileSync(file, `${exported}{"text": "x", "confidence": 7}\n`);
  expect(await cli(to, 'import', file)).toMatchObject({ code: 2, stderr: expect.stringContaining('line 3') });
  expect(await memories.search(to.id, 'indent')).toEqual([]);
  writeFileSync(file, exported);
  expect((await cli(to, 'import', file)).stdout).toBe('Imported 2 memories.\n');
  const [hit, ...others] = (await cli(to, 'search', 'How do we indent?', '--json')).json();
  expect([hit.memory.text, others]).toEqual(['Indent with tabs', []]);
  expect(await memories.get(hit.memory.relatedIds[0], 'text projectId')).toEqual({
    text: older.text,
    projectId: to.id,
  });
  expect((await cli(to, 'list')).stdout).toMatch(/Indent with spaces \(superseded by/);
  expect((await cli(to, 'forget', hit.memory.id)).stdout).toMatch(/Live again: \w+ Indent with spaces/);
});

it('keeps a second process current, which searches by meaning while its model is up', async () => {
  const { id } = await addProject(countersign);
  await memories.import(
    id,
    Array.from({ length: 1200 }, (_, index) => ({ text: `Filler number ${index}` })),
  );
  const car = await memories.remember(id, 'The automobile is red');
  const model = createServer(async (request, response) => {
    const data = (await json(request)).input.map((text) => ({
      embedding: /automobile|vehicle/.test(text) ? [1, 0] : [0, 1],
    }));
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
  });
  await new Promise((resolve) => model.listen(0, '127.0.0.1', resolve));
  const embeddings = {
    provider: 'openai-compatible',
    model: 'm',
    baseUrl: `http://127.0.0.1:${model.address().port}/v1`,
  };
  // Either process may take the job that embeds, so the first is gone until that is done.
  await countersign.stop();
  const second = countersign.beside({ settings: { memory: { embeddings } } });
  await second.start();
  const there = new Memories(second);
  try {
    expect(await there.search(id, 'automobile')).toEqual([car.text]);
    await eventually(async () => (await there.search(id, 'vehicle')).includes(car.text));
    model.close().closeAllConnections();
    await countersign.start();

    await memories.remember(id, 'The other automobile is blue');
    expect(await there.search(id, 'automobile')).toEqual([car.text, 'The other automobile is blue']);
    expect(await memories.forget(car.id)).toMatchObject({ embeddings: 1 });
    expect(await there.search(id, 'automobile')).toEqual(['The other automobile is blue']);
  } finally {
    model.close();
    await second.stop();
  }
});
