import { startCountersign } from '../harness';
import { addProject, codes, mutate } from './testing/sessions';

let countersign;

beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

const closed = { code: 'GATE_CLOSED' };
const answer = (questionId, text, comment?) =>
  mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer: text, comment });

async function changed(files?) {
  const project = await addProject(countersign, files);
  const session = await project.start();
  await session.create('b.txt', 'b\n');
  return { ...project, session };
}

function commitOnTarget(repository) {
  repository.write('hotfix.txt', 'fix\n');
  repository.git('add', 'hotfix.txt');
  repository.git('commit', '-m', 'Hotfix');
}

describe('evidence', () => {
  it('believes the check, not a note, an ad hoc command or a waiver', async () => {
    const { session } = await changed();
    await session.create('c.txt', 'broken\n');
    await session.call('addNote', 'AddNoteInput', { message: 'All tests pass.' });
    await session.validate({ command: 'true' });
    await session.ready();
    expect(codes(await session.get())).toEqual(['CHECK_FAILED']);
    await expect(session.approve({ waive: ['CHECK_FAILED'], reason: 'Please' })).rejects.toMatchObject({
      code: 'BAD_INPUT',
    });
    await expect(session.land()).rejects.toMatchObject(closed);
  });

  it('fails a check that only an ignored file would pass', async () => {
    const { session } = await changed({
      'countersign.yml': 'checks:\n  test: test ! -f b.txt -o -f data/helper\n',
    });
    session.write('data/helper', '');
    expect(codes(await session.validate())).toContain('CHECK_FAILED');
  });

  it('closes when one byte changes after the approval', async () => {
    const { session } = await changed();
    await session.ready();
    const { tree } = await session.get();
    session.write('b.txt', 'B\n');
    await expect(session.land()).rejects.toMatchObject(closed);
    await expect(session.approve({ tree })).rejects.toMatchObject({ code: 'STALE' });
    expect(await session.get()).toMatchObject({
      validations: [{ outdated: true }],
      reviews: [{ outdated: true }],
    });
  });

  it('refuses an approval of the same tree on a base that the person has not seen', async () => {
    const { session, repository } = await changed();
    const seen = await session.get('tree baseCommit');
    commitOnTarget(repository);
    await session.call('mergeTarget');
    const { tree } = await session.apply({ type: 'DELETE', path: 'hotfix.txt' });
    expect(tree).toBe(seen.tree);
    await expect(session.approve(seen)).rejects.toMatchObject({ code: 'STALE' });
  });

  it('does not carry an approval over a later request for changes', async () => {
    const { session, repository } = await changed();
    await session.approve();
    const approved = (await session.get()).checkpoints.at(-1);
    commitOnTarget(repository);
    const { tree } = await session.call('mergeTarget', 'SessionInput', {}, 'tree');
    await session.call('requestChanges', 'ReviewSessionInput', { tree, reason: 'Not with the hotfix' });
    await session.call('restoreCheckpoint', 'RestoreCheckpointInput', { checkpointId: approved.id });
    await session.call('mergeTarget');
    expect(codes(await session.get())).toContain('CHANGES_REQUESTED');
  });

  it("runs the target's checks when the session rewrites them, and flags that", async () => {
    const { session } = await changed();
    session.write('countersign.yml', "checks:\n  test: 'true'\n");
    session.write('c.txt', 'broken\n');
    const result = await session.validate();
    expect(codes(result)).toEqual(['CHECK_FAILED', 'FLAGGED', 'NOT_APPROVED']);
    expect(result.flags).toContainEqual({ code: 'RULES_CHANGED', path: 'countersign.yml' });
  });

  it.each([
    ['NO_CHECKS', { 'countersign.yml': '' }, 'more\n'],
    ['FLAGGED', { 'countersign.yml': "protected: [b.txt]\nchecks:\n  test: 'true'\n" }, 'more\n'],
    ['SECRET', {}, `token = "ghp_${'Ab1'.repeat(12)}"\n`],
    ['CHECK_FAILS_ON_BASE', { 'red.txt': 'broken\n' }, 'more\n'],
  ])('lands past %s only with a waiver and its reason', async (code, files, content) => {
    const { session } = await changed(files);
    session.write('b.txt', content);
    await session.ready();
    expect(codes(await session.get())).toEqual([code]);
    await expect(session.land()).rejects.toMatchObject(closed);
    await expect(session.approve({ waive: [code] })).rejects.toMatchObject({ code: 'BAD_INPUT' });
    const approval = { waive: [code], reason: 'Seen' };
    await expect(session.approve({ ...approval, shownBlockers: ['Another'] })).rejects.toMatchObject({
      code: 'STALE',
    });
    const shownBlockers = (await session.get()).blockers.map(({ message }) => message);
    await session.approve({ ...approval, shownBlockers });
    const landed = await session.land();
    expect(landed.status).toBe('LANDED');
    expect(landed.reviews.at(-1)).toMatchObject({ waived: [code], reason: 'Seen' });
  });

  it('says what is wrong with rules that it cannot read, and goes on once they are mended', async () => {
    const { session, repository } = await changed({ 'countersign.yml': 'cheks: {}\n' });
    expect((await session.get()).blockers[0]).toMatchObject({
      code: 'INVALID_RULES',
      message: expect.stringContaining('checks'),
    });
    repository.commit('Mend', { 'countersign.yml': "checks:\n  test: 'true'\n" });
    expect(codes(await session.validate())).toEqual(['NOT_APPROVED']);
  });
});

describe('the landing question', () => {
  it('takes the first valid answer, and lands', async () => {
    const { session } = await changed();
    await session.validate();
    const [{ id, options }] = await session.questions();
    expect(options).toEqual(['approve', 'reject']);
    await expect(answer(id, 'maybe')).rejects.toMatchObject({ code: 'BAD_INPUT' });
    const results = await Promise.allSettled([answer(id, 'approve'), answer(id, 'Approve')]);
    expect(results.map((result) => result.reason?.code ?? 'won').sort()).toEqual(['CONFLICT', 'won']);
    expect(await session.settled()).toMatchObject({ status: 'LANDED', reviews: [{ decision: 'APPROVED' }] });
  });

  it('is withdrawn when the files change, even behind its back', async () => {
    const { session } = await changed();
    await session.validate();
    const [{ id }] = await session.questions();
    session.write('b.txt', 'other\n');
    await expect(answer(id, 'approve')).rejects.toMatchObject({ code: 'STALE' });
    await session.validate();
    expect((await session.questions()).map((question) => question.status)).toEqual(['WITHDRAWN', 'OPEN']);
  });

  it('comes again after requested changes, and ends the session when rejected', async () => {
    const { session } = await changed();
    const { tree } = await session.validate();
    await session.call('requestChanges', 'ReviewSessionInput', { tree, reason: 'Say more' });
    expect(codes(await session.get())).toEqual(['CHANGES_REQUESTED']);
    session.write('b.txt', 'more\n');
    await session.validate();
    await answer((await session.questions()).at(-1).id, 'reject');
    expect((await session.get()).status).toBe('CANCELLED');
  });
});
