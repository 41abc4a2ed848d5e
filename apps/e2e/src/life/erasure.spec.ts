import { existsSync } from 'node:fs';
import { itWith } from '@countersign/test-programs';
import { chunk, runPackage, SETTINGS } from '../api/testing/packages';
import { addProject, FILES, mutate, Session } from '../api/testing/sessions';
import { eventually, startCountersign } from '../harness';
import { Project, shell } from '../runs/testing/runs';
import { filesWith, journalFaults, sql, storesOf, tablesWith, tracesOf } from './testing/traces';

const cancel = (session) => session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
const erase = (session) => session.call('deleteSession', 'SessionInput', {}, 'memories remains');
const PRINTING = { 'countersign.yml': 'checks:\n  test: cat *.txt\n' };

describe('on the private database', () => {
  let countersign;

  beforeAll(async () => {
    countersign = await startCountersign({ privateDatabase: true });
  });
  afterAll(() => countersign.stop());

  it('leaves no copy of a deleted session, while other sessions are edited, and the journal verifies', async () => {
    const project = await Project.add(countersign, { ...FILES, ...PRINTING });
    const run = await project.execute([shell('write', 'echo MARKER-file | tee MARKER-name.txt')], {
      goal: 'MARKER-goal. Remember that MARKER-memory matters.',
    });
    const session = new Session(countersign, (await run.ended()).session.id, '');
    await session.create('b.txt', 'MARKER-earlier\n');
    await session.apply({ type: 'DELETE', path: 'b.txt' });
    await session.call('addNote', 'AddNoteInput', { message: 'MARKER-note' });
    await session.validate();
    await session.approve({ reason: 'MARKER-reason' });
    await expect(erase(session)).rejects.toThrow('is open. End it first');
    await cancel(session);
    expect(await tablesWith(countersign, 'MARKER')).toEqual(
      expect.arrayContaining([
        'journal_payloads',
        'memories',
        'notifications',
        'run_step_output',
        'validation_output',
      ]),
    );
    expect(filesWith(countersign, 'MARKER').join()).toMatch(/database\/data.*objects of/);

    const { id } = await mutate(countersign, 'startSession', 'StartSessionInput', {
      projectId: project.id,
      prompt: 'Other',
    });
    const other = new Session(countersign, id, '');
    const deleting = countersign.cli(['session', 'delete', session.id, '--yes']);
    let [edits, isDone] = [0, false];
    void deleting.finally(() => (isDone = true));
    while (!isDone) await other.create(`edit-${edits++}.md`, `${edits}\n`);
    expect(await deleting).toMatchObject({ code: 0, stdout: expect.stringContaining('and 1 memory') });

    expect(await tracesOf(countersign, 'MARKER')).toEqual([]);
    expect(await tablesWith(countersign, session.id)).toEqual([
      'erasures',
      'journal_entries',
      'journal_heads',
      'sessions',
    ]);
    expect(await journalFaults(countersign)).toEqual([]);
    expect(await countersign.graphql('mutation { findDamage { message } }')).toEqual({ findDamage: [] });
    expect((await other.get('diff { files { path } }')).diff.files).toHaveLength(edits);
    expect((await countersign.cli(['session', 'show', session.id])).stdout).toContain(
      'cancelled, then deleted',
    );
    await expect(session.call('addNote', 'AddNoteInput', { message: 'More' })).rejects.toThrow('was deleted');
  });
});

describe('on a shared database', () => {
  let countersign;
  let second;

  beforeAll(async () => {
    countersign = await startCountersign({ settings: SETTINGS });
    second = countersign.beside({ role: 'server' });
    await second.start();
  });
  afterAll(() => Promise.all([countersign.stop(), second.stop()]));

  const textOn = async (server, { id }, file) =>
    (await new Session(server, id, '').get(`file(path: "${file}") { content }`)).file.content;
  const packsOf = async ({ id }) =>
    (await sql(countersign, 'SELECT FROM packs WHERE ref = $1', [`refs/checkpoints/${id}`])).length;

  it("joins a session's packs, for a process that has read only some of them", async () => {
    const session = await (await addProject(countersign)).start();
    await session.create('early.md', 'early\n');
    expect(await textOn(second, session, 'early.md')).toBe('early\n');
    for (let line = 1; line <= 20; line++) await session.replace(`line ${line}\n`, `edit ${line}\n`);
    await eventually(async () => (await packsOf(session)) < 16);
    expect(await textOn(second, session, 'a.txt')).toContain('edit 20\n');
    expect(await second.graphql('mutation { findDamage { message } }')).toEqual({ findDamage: [] });
  });

  it('erases from the packs and from other machines, even one that was stopped, and spares a reused pass', async () => {
    const { start } = await addProject(countersign, PRINTING);
    const [session, twin] = [await start(), await start()];
    await session.create('b.md', 'MARKER\n');
    await session.apply({ type: 'DELETE', path: 'b.md' });
    for (const each of [session, twin]) {
      await each.create('same.txt', 'the same\n');
      await each.validate();
    }
    await textOn(second, session, 'same.txt');
    expect(filesWith(second, 'MARKER')).toHaveLength(1);
    await second.stop();

    await cancel(session);
    await erase(session);
    await second.start();
    expect(await textOn(second, twin, 'same.txt')).toBe('the same\n');
    expect([...(await tracesOf(countersign, 'MARKER')), ...filesWith(second, 'MARKER')]).toEqual([]);
    expect(await packsOf(session)).toBe(0);
    expect((await twin.get()).validations).toMatchObject([
      { status: 'PASSED', stdout: expect.stringContaining('the same') },
    ]);
  });

  it('spares a pass that is being reused at that very moment', async () => {
    const { start } = await addProject(countersign, PRINTING);
    const [session, twin] = [await start(), await start()];
    for (const each of [session, twin]) await each.create('same.txt', 'the same\n');
    await session.validate();
    await cancel(session);
    await sql(
      countersign,
      `CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(2); RETURN NULL; END'`,
    );
    await sql(
      countersign,
      `CREATE TRIGGER linger AFTER UPDATE OF reused_from_id ON validations FOR EACH ROW
      WHEN (NEW.reused_from_id IS NOT NULL) EXECUTE FUNCTION linger()`,
    );
    const reusing = twin.validate();
    const LINGERING =
      "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    await eventually(async () => (await sql(countersign, LINGERING)).length > 0);
    await Promise.all([erase(session), reusing]).finally(() =>
      sql(countersign, 'DROP FUNCTION linger CASCADE'),
    );
    expect((await twin.get()).validations).toMatchObject([
      { status: 'PASSED', stdout: expect.stringContaining('the same') },
    ]);
  });

  it('erases what a session landed, once the user has dropped that from their history', async () => {
    const { start, repository } = await addProject(countersign);
    const session = await start();
    await session.create('b.txt', 'LEAKED\n');
    await session.ready();
    await session.land();
    await countersign.graphql('{ projects { problem } }');
    await textOn(second, session, 'b.txt');
    repository.git('reset', '--hard', 'HEAD~');

    expect((await erase(session)).remains).toEqual([expect.stringContaining('its receipt')]);
    expect(await tracesOf(countersign, 'LEAKED')).toEqual([]);
    await eventually(() => filesWith(second, 'LEAKED').length === 0);
    expect(await journalFaults(countersign)).toEqual([]);
    await (await start()).create('c.txt', 'c\n');
  });

  itWith('git-lfs')('erases the content of a large file', async () => {
    const { start, repository } = await addProject(countersign, {
      '.gitattributes': '*.bin filter=lfs -text\n',
    });
    repository.git('lfs', 'install', '--local', '--skip-repo');
    const [session, other] = [await start(), await start()];
    session.write('a.bin', 'LARGE-erased');
    other.write('b.bin', 'LARGE-kept');
    await Promise.all([cancel(session), cancel(other)]);
    expect(filesWith(countersign, 'LARGE-erased').join()).toContain('/lfs/');

    await erase(session);
    expect(await tracesOf(countersign, 'LARGE-erased')).toEqual([]);
    expect(filesWith(countersign, 'LARGE-kept').join()).toContain('objects of');
  });

  it("follows a renamed target with a package, and erases a chunk's session once that has ended", async () => {
    const work = await runPackage(
      countersign,
      { chunks: [chunk('api')] },
      { 'developer.sh': 'echo done > $key.txt; echo SAID-$key' },
    );
    const [{ session }] = (await work.until('IN_REVIEW')).chunks;
    const ofChunk = new Session(countersign, session.id, '');
    await expect(erase(ofChunk)).rejects.toThrow('is under way');

    work.repository.git('branch', '--move', 'main', 'trunk');
    await mutate(countersign, 'setProject', 'SetProjectInput', {
      projectId: work.projectId,
      targetBranch: 'trunk',
    });
    const review = new Session(countersign, (await work.get()).reviewSession.id, '');
    await review.ready();
    expect((await review.land()).landedCommit).toBe(work.repository.git('rev-parse', 'trunk'));
    await work.until('COMPLETED');

    expect(await tablesWith(countersign, 'SAID-api')).toContain('transcript_entries');
    await erase(ofChunk);
    expect(await tracesOf(countersign, 'SAID-api')).toEqual([]);
    expect((await work.get()).chunks).toMatchObject([{ status: 'DONE', evidence: [] }]);
  });

  it('removes a project with its sessions and memories, and its store with the last', async () => {
    const stores = storesOf(countersign);
    const { id, start, repository } = await addProject(countersign, { 'web/a.txt': 'a\n' });
    const web = await mutate(countersign, 'addProject', 'AddProjectInput', {
      path: `${repository.path}/web`,
    });
    const session = await start('GONE. Remember that GONE-memory matters.');
    await session.create('b.txt', 'GONE\n');
    await session.validate();
    const kept = await mutate(countersign, 'startSession', 'StartSessionInput', {
      projectId: web.id,
      prompt: 'Kept',
    });

    const remove = (projectId, force) =>
      mutate(countersign, 'removeProject', 'RemoveProjectInput', { projectId, force }, 'remains');
    await expect(remove(id, false)).rejects.toThrow('has 1 open session');
    const removed = await countersign.cli(['project', 'remove', '--force', '--yes'], {
      cwd: repository.path,
    });
    expect(removed).toMatchObject({ code: 0, stdout: expect.stringContaining('1 session and 1 memory') });
    expect(await tracesOf(countersign, 'GONE')).toEqual([]);
    expect(existsSync(session.workspace)).toBe(false);
    await new Session(countersign, kept.id, '').create('c.txt', 'c\n');

    expect(await remove(web.id, true)).toEqual({ remains: [] });
    expect(storesOf(countersign)).toEqual(stores);
    expect(await tablesWith(countersign, repository.path)).toEqual([]);
    expect(await journalFaults(countersign)).toEqual([]);
    expect(repository.git('status', '--short')).toBe('');
    await mutate(countersign, 'addProject', 'AddProjectInput', { path: repository.path });
  });
});
