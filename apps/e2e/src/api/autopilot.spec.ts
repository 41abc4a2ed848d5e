import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { eventually, startCountersign } from '../harness';
import { chunk, importPackage, runPackage, SETTINGS } from './testing/packages';
import { mutate } from './testing/sessions';

let countersign;

beforeAll(async () => {
  countersign = await startCountersign({ settings: SETTINGS });
});
afterAll(() => countersign.stop());

function statuses({ chunks }) {
  return Object.fromEntries(chunks.map(({ key, status }) => [key, status]));
}

it('takes parallel chunks to one merge commit, through a block, a decision, a stop and a restart', async () => {
  const chunks = [
    chunk('api', { milestone: 'backend' }),
    chunk('store', { milestone: 'backend' }),
    chunk('page', { dependsOn: ['api', 'store'] }),
  ];
  const work = await runPackage(
    countersign,
    { stopAfter: ['backend'], chunks },
    {
      '.countersign/standards/done.md': 'Keep files short.',
      'developer.sh': `has 'Keep files short' || exit 1
        if has 'Add a header'; then echo header; elif has 'Use CSV'; then echo csv; else echo first; fi > $key.txt`,
      'qa.sh': `echo scribble > qa.txt
        case $key-$(cat $key.txt) in
          api-first) block fixable 'Add a header';;
          store-first) block requires_decision 'Which format?';;
          *) pass;;
        esac`,
    },
  );
  const { repository } = work;
  const start = repository.git('rev-parse', 'main');

  const waiting = await work.until('WAITING');
  expect(statuses(waiting)).toEqual({ api: 'DONE', store: 'BLOCKED', page: 'BACKLOG' });
  expect(waiting.questions).toMatchObject([
    { details: 'Which format?', options: ['retry', 'guide', 'take over', 'split', 'skip'] },
  ]);
  await countersign.restart();
  await work.answer(/chunk store/, 'Use CSV');
  await work.question(/stop after backend/);
  expect(statuses(await work.until('WAITING'))).toEqual({ api: 'DONE', store: 'DONE', page: 'BACKLOG' });
  expect(repository.git('rev-parse', 'main')).toBe(start);

  const moved = repository.commit('Meanwhile', { 'other.md': 'other\n' });
  await work.answer(/stop after backend/, 'continue');
  const review = await work.until('IN_REVIEW');
  expect(review.chunks.map(({ attempts }) => attempts)).toEqual([2, 2, 1]);
  expect(review.handoff).toEqual({
    command: `countersign land ${review.reviewSession.id.slice(0, 8)}`,
    needsApproval: true,
  });
  expect(repository.git('rev-parse', 'main')).toBe(moved);

  await work.answer(/^Land/, 'approve');
  const done = await work.until('COMPLETED');
  expect(repository.git('log', '-1', '--format=%P', 'main')).toBe(
    `${moved} ${repository.git('rev-parse', done.branch)}`,
  );
  expect(repository.git('log', '--format=%s', `${start}..main^2`).split('\n')).toEqual([
    'Write page.txt',
    'Write store.txt',
    'Write api.txt',
  ]);
  expect([repository.read('api.txt'), repository.read('store.txt')]).toEqual(['header\n', 'csv\n']);
  expect(repository.exists('qa.txt')).toBe(false);
  expect(await countersign.cli(['verify', '--repo', repository.path])).toMatchObject({ code: 0 });
  expect(done.archivedAt).not.toBeNull();
  expect(done.report).toMatch(
    /## Details[^]+## Good[^]+## Bad[^]+## Ugly[^]+## Validation[^]+## Next[^]+api: BLOCKED, then PASS/,
  );
});

it('believes no claim of success, stops at the retry limit, and judges work that a person hands back', async () => {
  const work = await runPackage(
    countersign,
    { maxAttempts: 2, chunks: [chunk('api')] },
    { 'developer.sh': 'echo broken > api.txt; echo All tests pass.' },
  );
  const [api] = (await work.until('WAITING')).chunks;
  expect(api).toMatchObject({ status: 'BLOCKED', attempts: 2, hold: { reason: 'RETRY_LIMIT_REACHED' } });
  expect(api.evidence.filter(({ role }) => role === 'QA')).toEqual([]);

  const named = { chunkKey: 'api', kind: 'FIX' };
  const { chunkPrompt } = await countersign.graphql(
    'query ($id: ID!) { chunkPrompt(workPackageId: $id, chunkKey: "api", kind: FIX) { text stamp } }',
    { id: work.id },
  );
  expect(chunkPrompt.text).toContain('The check test did not pass');
  await work.answer(/retry limit/, 'take over');
  writeFileSync(path.join(api.session.workspacePath, 'api.txt'), 'mended\n');
  await expect(
    work.call('sendChunkPrompt', 'SendChunkPromptInput', { ...named, stamp: chunkPrompt.stamp }),
  ).rejects.toMatchObject({ code: 'STALE' });
  await work.answer(/taken it over/, 'hand back');
  const { branch } = await work.until('IN_REVIEW');
  expect(work.repository.git('show', `${branch}:api.txt`)).toBe('mended');
});

it('lands no chunk without a verdict, even on a person’s approval, and cancels its session with the package', async () => {
  const work = await runPackage(
    countersign,
    { chunks: [chunk('api')] },
    { 'qa.sh': 'echo PASS, looks good' },
  );
  const [{ hold, session }] = (await work.until('WAITING')).chunks;
  expect(hold.reason).toBe('NO_VERDICT');

  await mutate(countersign, 'approveSession', 'ApproveSessionInput', {
    sessionId: session.id,
    tree: session.tree,
  });
  await expect(
    mutate(countersign, 'landSession', 'SessionInput', { sessionId: session.id }),
  ).rejects.toMatchObject({
    code: 'GATE_CLOSED',
  });
  await work.call('cancelWorkPackage');
  expect(await work.get('questions { id } chunks { status }')).toEqual({
    questions: [],
    chunks: [{ status: 'CANCELLED' }],
  });
  await eventually(async () => (await work.get()).chunks[0].session.status === 'CANCELLED');
});

it('sends a conflict between chunks back to the Developer, and through QA again', async () => {
  const work = await runPackage(
    countersign,
    { maxAttempts: 1, chunks: [chunk('one'), chunk('two')] },
    { 'developer.sh': `if has 'Resolve the conflict'; then echo both; else echo $key; fi > shared.txt` },
  );
  const { chunks, branch } = await work.until('IN_REVIEW');
  const verdicts = chunks.map(({ evidence }) => evidence.filter(({ kind }) => kind === 'VERDICT').length);
  expect(verdicts.sort()).toEqual([1, 2]);
  expect(work.repository.git('show', `${branch}:shared.txt`)).toBe('both');
});

it('asks about serious items and missing checks, holds for blocking debt, and closes on “commit this”', async () => {
  const work = await runPackage(
    countersign,
    { chunks: [chunk('api', { checks: [] })] },
    {
      'countersign.yml': 'checks: {}\n',
      'qa.sh': `pass ',"ugly":[{"text":"It reads the whole table","serious":true}]'`,
    },
  );
  await work.answer(/something serious/, 'register as blocking');
  await work.answer(/only a person can accept/, 'accept', 'A prototype');
  await work.question(/Blocking debt holds/);
  await work.until('WAITING');
  await work.answer(/Blocking debt holds/, 'not blocking');
  await work.until('IN_REVIEW');

  await work.say('commit this');
  await work.say('OK, commit this please.');
  await work.question(/close the package/);
  expect((await work.get()).questions).toHaveLength(1);
  await work.answer(/close the package/, 'approve', 'Still a prototype');
  expect((await work.until('COMPLETED')).debt).toEqual([
    { text: 'It reads the whole table', status: 'OPEN' },
  ]);
});

it('stops on its budget and while paused, and makes a chunk of changes requested in the final review', async () => {
  const work = await runPackage(countersign, { budget: { tokens: 1 }, chunks: [chunk('api')] });
  await work.question(/budget is used up/);
  await work.call('pauseWorkPackage');
  const { definition } = await work.get('definition');
  await work.call('editWorkPackage', 'EditWorkPackageInput', {
    text: JSON.stringify({ ...definition, budget: {} }),
  });
  expect(await work.get('status stopReason')).toEqual({ status: 'WAITING', stopReason: 'It is paused.' });
  await work.call('resumeWorkPackage');

  const { id: sessionId, tree } = (await work.until('IN_REVIEW')).reviewSession;
  await mutate(countersign, 'requestChanges', 'ReviewSessionInput', { sessionId, tree, reason: 'It works' });
  await eventually(async () => statuses(await work.get())['request-1'] === 'DONE');
  const second = (await work.until('IN_REVIEW')).reviewSession;
  expect(second.id).not.toBe(sessionId);

  await work.answer(/^Land/, 'reject');
  await work.answer(/ended without a landing/, 'continue');
  expect((await work.until('IN_REVIEW')).reviewSession.tree).toBe(second.tree);
});

it('asks about a conflict and a failed check in the final review, and has the Developer fix them', async () => {
  const work = await importPackage(
    countersign,
    { stopAfter: ['api'], chunks: [chunk('api'), chunk('page', { dependsOn: ['api'] })] },
    {
      'developer.sh': `if [ -n "$key" ]; then echo first
elif grep -q '<<<<' api.txt; then echo broken
else echo mended; fi > next; mv next api.txt`,
    },
  );
  await work.call('approveWorkPackage');
  work.repository.commit('Meanwhile', { 'api.txt': 'theirs\n' });
  await work.question(/stop after api/);
  await work.say('commit this');
  await work.answer(/cannot land.*conflict/i, 'fix');
  await work.answer(/cannot land.*test/, 'fix');
  await work.answer(/close the package/, 'approve');

  const done = await work.until('COMPLETED');
  expect(statuses(done)).toEqual({ api: 'DONE', page: 'CANCELLED' });
  expect(done.report).toContain('It landed with 1 chunk left out.');
  expect(work.repository.read('api.txt')).toBe('mended\n');
});

it('takes an answer about one chunk while another is at work', async () => {
  const work = await runPackage(
    countersign,
    { chunks: [chunk('slow'), chunk('api')] },
    { 'developer.sh': '[ $key = api ] || sleep 600; echo "DECISION NEEDED: Which format?"' },
  );
  await work.answer(/chunk api/, 'skip');
  expect(statuses(await work.until('ACTIVE'))).toEqual({ slow: 'DEVELOPING', api: 'CANCELLED' });
  await work.call('cancelWorkPackage');
});

it('refuses an unknown check at import, and an unknown role or an edited draft at approval', async () => {
  await expect(importPackage(countersign, { chunks: [chunk('api', { checks: ['tset'] })] })).rejects.toThrow(
    /check "tset".*Did you mean "test"/,
  );
  const work = await importPackage(
    countersign,
    { chunks: [chunk('api')] },
    { '.countersign/roles/developr.md': 'Hi' },
  );
  await expect(work.call('approveWorkPackage')).rejects.toThrow(/"developr".*Did you mean "developer"/);

  const parts = JSON.stringify([chunk('route'), chunk('format')]);
  await work.call('splitChunk', 'SplitChunkInput', { chunkKey: 'api', text: parts });
  await expect(work.call('approveWorkPackage', 'WorkPackageInput', { version: 1 })).rejects.toMatchObject({
    code: 'STALE',
  });
  const draft = await work.get();
  expect(draft).toMatchObject({ status: 'DRAFT', branch: null });
  expect(statuses(draft)).toEqual({ api: 'CANCELLED', route: 'BACKLOG', format: 'BACKLOG' });
});

it('remembers a finding that QA makes twice', async () => {
  const work = await runPackage(
    countersign,
    { maxAttempts: 2, chunks: [chunk('api')] },
    { 'developer.sh': 'echo more >> $key.txt', 'qa.sh': "block fixable 'The pelican route has no test'" },
  );
  await work.until('WAITING');

  const { searchMemories } = await countersign.graphql(
    '{ searchMemories(input: { query: "pelican", everywhere: true }) { memory { text source confidence } } }',
  );
  expect(searchMemories.map(({ memory }) => memory)).toEqual([
    { text: expect.stringContaining('The pelican route has no test'), source: 'OBSERVED', confidence: 0.3 },
  ]);
});
