import { rmSync } from 'node:fs';
import path from 'node:path';
import { eventually, startCountersign } from '../harness';
import { projectToken, TokenHolder } from './testing/agents';
import { addProject, codes, LINES, mutate, Session } from './testing/sessions';

/** The agent does what the test has put in its workspace, in a folder that git ignores. */
const AGENT = ['sh', '-c', 'cat > data/heard; sh data/act && echo Done'];
const WAIT = 'touch data/started; while [ -e data/hold ]; do sleep 0.05; done';
const TURN = 'id conversationId status prompt';

let countersign;
let project;

beforeAll(async () => {
  countersign = await startCountersign({ settings: { agents: { script: { command: AGENT } } } });
  project = await addProject(countersign);
});
afterAll(() => countersign?.stop());

const followUp = (session, message, more = {}) =>
  session.call('followUp', 'FollowUpInput', { message, ...more }, TURN);
const handOver = (session, blocker) => session.call('handOver', 'HandOverInput', { blocker }, TURN);
const comment = (session, line, body, more = {}) =>
  session.call('addComment', 'AddCommentInput', { path: 'a.txt', line, body, ...more }, 'id lineText');
const requestChanges = async (session, reason) =>
  session.call('requestChanges', 'ReviewSessionInput', { tree: (await session.get('tree')).tree, reason });
const openQuestions = async (session) => (await session.questions()).filter((one) => one.status === 'OPEN');

async function lastTurn(session) {
  await eventually(async () => !(await session.get('followUp { working }')).followUp.working);
  return (await session.get(`followUp { turn { ${TURN} } }`)).followUp.turn;
}

it('follows up, holds the landing question meanwhile, and passes on a message that came too late', async () => {
  const session = await project.start('Number the lines');
  await session.replace('line 5\n', 'five\n');
  await session.validate();
  expect(await openQuestions(session)).toHaveLength(1);

  session.write('data/hold', '');
  session.write('data/act', `${WAIT}; echo more >> b.txt`);
  const first = await followUp(session, 'Add b');
  expect(first.prompt).toMatch(/Number the lines[^]*Add b/);
  expect(await openQuestions(session)).toEqual([]);
  await eventually(() => session.read('data/started') === '');
  expect((await followUp(session, 'Twice')).id).toBe(first.id);
  await expect(followUp(session, 'Hello', { agent: 'other' })).rejects.toThrow('still at work');
  rmSync(path.join(session.workspace, 'data/hold'));

  expect(await lastTurn(session)).toMatchObject({ conversationId: first.conversationId, prompt: 'Twice' });
  expect(codes(await session.settled())).toEqual(['NOT_APPROVED']);
  expect(session.read('b.txt')).toBe('more\nmore\n');
  expect(await openQuestions(session)).toHaveLength(1);
});

it('goes on after a failed turn and after a cancelled one, from the command line', async () => {
  const session = await project.start();
  session.write('data/act', 'echo half > b.txt; echo No quota >&2; exit 3');
  const failed = await countersign.cli(['session', 'prompt', session.id, 'Write b']);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('No quota') });

  session.write('data/hold', '');
  session.write('data/act', WAIT);
  await followUp(session, 'Continue');
  await eventually(() => session.read('data/started') === '');
  expect(session.read('data/heard')).toMatch(/No quota[^]*Write b[^]*Continue/);
  expect((await countersign.cli(['session', 'cancel', session.id])).code).toBe(0);
  expect((await lastTurn(session)).status).toBe('CANCELLED');

  session.write('data/act', 'echo whole >> b.txt');
  const done = await countersign.cli(['session', 'prompt', session.id, 'Finish']);
  expect(done).toMatchObject({ code: 0, stdout: expect.stringContaining('countersign land') });
  expect(session.read('b.txt')).toBe('half\nwhole\n');
});

it('sends line comments as one review, and then shows what is new without the target', async () => {
  const { start, repository } = await addProject(countersign);
  const session = await start();
  await session.replace('line 5\n', 'five\n');
  const { id: commentId } = await comment(session, 5, 'Typo');
  await mutate(countersign, 'editComment', 'EditCommentInput', { commentId, body: 'Use capitals' });
  await countersign.cli(['session', 'comment', session.id, 'a.txt:5', 'Why did this go?', '--old']);
  await comment(session, 30, 'Leave this');
  const { id } = await comment(session, 6, 'Never mind');
  await countersign.graphql(`mutation { deleteComment(id: "${id}") { id } }`);
  await expect(comment(session, 61, 'Hm')).rejects.toThrow('has 60 lines');
  await expect(comment(session, 1, 'Hm', { path: '../x' })).rejects.toThrow('has no file');
  await expect(comment(session, 1, ' ')).rejects.toThrow('is empty');

  session.write('data/act', "{ echo top; sed 's/^five$/FIVE/' a.txt; } > data/a; mv data/a a.txt");
  await requestChanges(session, 'Nearly');
  const { prompt } = await lastTurn(session);
  expect(prompt).toMatch(/Nearly[^]*a\.txt:5\n\n> five\n\nUse capitals[^]*removed\)\n\n> line 5\n\nWhy/);
  expect(prompt).not.toContain('Never mind');
  await expect(
    mutate(countersign, 'editComment', 'EditCommentInput', { commentId, body: 'Late' }),
  ).rejects.toThrow('was sent');

  repository.commit('Elsewhere', { 'c.txt': 'c\n', 'a.txt': `${LINES}line 61\n` });
  await session.call('mergeTarget');
  const { sinceReview } = await session.get(
    'sinceReview { diff { files { path additions deletions } comments { side line comment { outdated } } } }',
  );
  expect(sinceReview.diff).toEqual({
    files: [{ path: 'a.txt', additions: 2, deletions: 1 }],
    comments: [
      { side: 'OLD', line: 5, comment: { outdated: true } },
      { side: 'OLD', line: null, comment: { outdated: false } },
      { side: 'NEW', line: 31, comment: { outdated: false } },
    ],
  });
});

it('leaves the review of an outside agent for it to read', async () => {
  const agent = new TokenHolder(countersign, await projectToken(countersign, project.id));
  const { sessionId, workspacePath } = await agent.call('start_session', { prompt: 'Spell a number' });
  const session = new Session(countersign, sessionId, workspacePath);
  await session.replace('line 5\n', 'five\n');
  await comment(session, 5, 'Use capitals');
  expect((await agent.call('show_session', { sessionId })).requestedChanges).toBeNull();

  await requestChanges(session, 'Nearly');
  expect((await agent.call('show_session', { sessionId })).requestedChanges).toMatchObject({
    reason: 'Nearly',
    comments: [{ path: 'a.txt', line: 5, lineText: 'five', body: 'Use capitals' }],
  });
  expect(await lastTurn(session)).toBeNull();
});

it('hands a failed check and a conflict to the agent', async () => {
  const { start, repository } = await addProject(countersign);
  const session = await start();
  await session.create('b.txt', 'broken\n');
  await session.validate();
  await expect(handOver(session, 'CONFLICT')).rejects.toMatchObject({ code: 'STALE' });
  await expect(handOver(session, 'NOT_APPROVED')).rejects.toMatchObject({ code: 'BAD_INPUT' });
  session.write('data/act', 'echo mended > b.txt');
  expect((await handOver(session, 'CHECK_FAILED')).prompt).toContain('exit code 1\nb.txt');
  await lastTurn(session);
  expect(codes(await session.settled())).toEqual(['NOT_APPROVED']);

  repository.commit('Elsewhere', { 'b.txt': 'theirs\n' });
  await session.call('mergeTarget');
  session.write('data/act', 'echo both > b.txt');
  expect((await handOver(session, 'CONFLICT')).prompt).toContain('- b.txt');
  await lastTurn(session);
  expect(codes(await session.settled())).toEqual(['NOT_APPROVED']);
});

it('refuses while a run drives the session with no agent at work', async () => {
  const step = { id: 'look', description: 'Look', tool: 'shell', input: { command: 'true' } };
  const input = { projectId: project.id, goal: 'Look', plan: { steps: [step] }, approval: 'PLAN' };
  const { session } = await mutate(countersign, 'startRun', 'StartRunInput', input, 'session { id }');
  await expect(followUp(new Session(countersign, session.id, ''), 'Hello')).rejects.toThrow('The run drives');
});
