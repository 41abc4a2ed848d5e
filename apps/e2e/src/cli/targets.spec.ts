import { renameSync } from 'node:fs';
import { addProject, codes, mutate, Session } from '../api/testing/sessions';
import { createFolder, createRepository, Repository, startCountersign } from '../harness';

let countersign;

beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

const cli = ({ path: cwd }, ...args) => countersign.cli(args, { cwd });
const sync = ({ id }) =>
  mutate(countersign, 'syncTarget', 'SyncTargetInput', { projectId: id }, 'message session { id }');
const targetStage = async (session) =>
  (await session.get('gate { stages { name state summary } }')).gate.stages.at(-1);

/** A project whose origin has gained these files, and has been fetched. */
async function behindUpstream(files) {
  const project = await addProject(countersign);
  const { repository } = project;
  const origin = new Repository(createFolder('origin'));
  origin.git(
    'clone',
    '--quiet',
    '-c',
    'user.name=Other',
    '-c',
    'user.email=o@example.com',
    repository.path,
    '.',
  );
  const upstream = origin.commit('Theirs', files);
  repository.git('remote', 'add', 'origin', origin.path);
  repository.git('fetch', '--quiet', 'origin');
  repository.git('branch', '--set-upstream-to=origin/main');
  return { ...project, upstream };
}

describe('a target that is behind its fetched upstream', () => {
  it('is named before work starts, never called up to date, and brought up without loss', async () => {
    const project = await behindUpstream({ 'theirs.txt': 'theirs\n' });
    const { repository, upstream } = project;
    const started = await cli(repository, 'session', 'start', 'Change things', '--json');
    expect(started.stderr).toContain('main is 1 commit behind origin/main.');
    const session = new Session(countersign, started.json().id, '');
    expect(await targetStage(session)).toMatchObject({ summary: 'main is 1 commit behind origin/main' });

    repository.write('theirs.txt', 'mine, and not committed\n');
    await expect(sync(project)).rejects.toThrow('overwrite your uncommitted work');
    expect(repository.read('theirs.txt')).toBe('mine, and not committed\n');
    repository.git('mv', '--force', 'a.txt', 'staged.txt');
    repository.git('clean', '--force');

    const offered = /countersign (project sync \w+)/.exec(started.stderr)[1].split(' ');
    expect((await countersign.cli(offered)).stdout).toContain('Brought main up to origin/main');
    expect(repository.git('rev-parse', 'main')).toBe(upstream);
    expect(repository.git('status', '--short')).toBe('R  a.txt -> staged.txt');
    expect(await targetStage(session)).toMatchObject({ summary: 'main moved; merged on landing' });
  });

  it.each([
    ['other files', { 'ours.txt': 'ours\n' }],
    ['the same files, as after a squash', { 'theirs.txt': 'theirs\n' }],
  ])('is merged through the gate when it has commits of its own, with %s', async (_, files) => {
    const project = await behindUpstream({ 'theirs.txt': 'theirs\n' });
    const ours = project.repository.commit('Ours', files);
    const { session: merging } = await sync(project);
    expect((await sync(project)).session).toEqual(merging);
    expect(project.repository.git('rev-parse', 'main')).toBe(ours);

    const session = new Session(countersign, merging.id, '');
    await session.settled();
    await session.approve();
    expect(await session.land()).toMatchObject({ status: 'LANDED' });
    expect(project.repository.git('log', '-1', '--format=%P')).toBe(`${ours} ${project.upstream}`);
    expect(await sync(project)).toEqual({ message: 'main lacks nothing that was fetched.', session: null });
  });
});

describe('on a feature branch', () => {
  let project;

  beforeAll(async () => {
    project = await addProject(countersign);
    project.repository.git('switch', '--quiet', '--create', 'feature');
    project.repository.commit('Feature', { 'feature.txt': 'feature\n' });
  });

  it('exec says where it starts and how to choose, and --target chooses', async () => {
    const { repository } = project;
    const silent = await cli(repository, 'exec', 'Look', '--', 'test', '!', '-e', 'feature.txt');
    expect(silent.stderr).toMatch(/starts from main .* you are on feature.* --target feature/);

    const chosen = await cli(
      repository,
      'exec',
      'Copy',
      '--target',
      'feature',
      '--json',
      '--',
      'cp',
      'feature.txt',
      'b.txt',
    );
    expect(chosen.stderr).not.toContain('starts from');
    const session = new Session(countersign, chosen.json().id, '');
    await session.approve();
    await session.land();
    expect(repository.git('ls-tree', '--name-only', 'feature', 'b.txt')).toBe('b.txt');
    expect(repository.git('ls-tree', '--name-only', 'main', 'b.txt')).toBe('');
  });

  it('a run takes --target too', async () => {
    const plan = JSON.stringify({
      steps: [{ id: 'a', description: 'a', tool: 'shell', input: { command: 'true' } }],
    });
    const args = ['run', 'Go', '--plan', '-', '--mode', 'plan', '--target', 'feature', '--detach', '--json'];
    const run = await countersign.cli(args, { cwd: project.repository.path, input: plan });
    expect(await new Session(countersign, run.json().session.id, '').get('targetBranch')).toEqual({
      targetBranch: 'feature',
    });
  });

  it("refuses a branch that does not exist, and one of Countersign's own", async () => {
    project.repository.git('branch', 'countersign/package');
    await expect(project.start('A', { targetBranch: 'nowhere' })).rejects.toThrow('branch named nowhere');
    await expect(project.start('A', { targetBranch: 'countersign/package' })).rejects.toThrow(
      'cannot be a target',
    );
  });

  it('a session that gets another target needs a new approval, and brings only its own change', async () => {
    const session = await project.start('Mine', { targetBranch: 'feature' });
    await session.create('mine.txt', 'mine\n');
    await session.ready();
    expect((await countersign.cli(['session', 'target', session.id, 'main'])).code).toBe(0);
    expect(codes(await session.get())).toEqual(['NOT_APPROVED']);
    await session.approve();
    await session.land();
    expect(project.repository.git('diff', '--name-only', 'main~', 'main')).toBe('mine.txt');
  });

  it('adding the project again with another target is refused, with the command that does it', async () => {
    const { code, stderr } = await cli(project.repository, 'project', 'add', '--target', 'feature');
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('countersign project set') });
  });
});

describe('project set', () => {
  it('follows a renamed target with the sessions that were on it', async () => {
    const { repository, start } = await addProject(countersign);
    repository.git('branch', 'release');
    const [session, own] = [await start(), await start('Own', { targetBranch: 'release' })];
    await session.create('b.txt', 'b\n');
    repository.git('branch', '--move', 'main', 'trunk');
    await expect(start()).rejects.toThrow(/project set \w+ --target BRANCH/);

    expect((await cli(repository, 'project', 'set', '--target', 'trunk')).stdout).toContain('lands on trunk');
    expect(await own.get('targetBranch')).toEqual({ targetBranch: 'release' });
    await session.ready();
    expect((await session.land()).landedCommit).toBe(repository.git('rev-parse', 'trunk'));
  });

  it('follows a moved repository with its sessions, memories and other projects', async () => {
    const { repository, id, start } = await addProject(countersign, { 'web/a.txt': 'moved\n' });
    const web = await mutate(countersign, 'addProject', 'AddProjectInput', {
      path: `${repository.path}/web`,
    });
    const session = await start('Change it. Remember that we indent with tabs.');
    await session.create('b.txt', 'b\n');
    await session.ready();
    await session.land();
    const open = await start();
    await open.create('c.txt', 'c\n');
    const moved = new Repository(`${repository.path}-moved`);
    renameSync(repository.path, moved.path);

    const faults = async () =>
      (await countersign.graphql('{ verifyJournal { faults } }')).verifyJournal.faults;
    const remedy = /project set \w+ --path DIR/;
    expect(await faults()).toEqual([expect.stringMatching(remedy)]);
    expect((await open.get()).blockers[0].message).toMatch(remedy);
    await expect(mutate(countersign, 'addProject', 'AddProjectInput', { path: moved.path })).rejects.toThrow(
      remedy,
    );
    const doctor = await cli(moved, 'doctor');
    expect({ code: doctor.code, said: doctor.stdout }).toEqual({
      code: 1,
      said: expect.stringMatching(remedy),
    });
    const stranger = { projectId: id, path: createRepository({ other: 'other' }).path };
    await expect(mutate(countersign, 'setProject', 'SetProjectInput', stranger)).rejects.toThrow(
      'another repository',
    );

    expect((await cli(moved, 'project', 'set', '--path', '.')).code).toBe(0);
    expect(await faults()).toEqual([]);
    const { project } = await countersign.graphql(`{ project(id: "${web.id}") { path problem } }`);
    expect(project).toEqual({ path: `${moved.path}/web`, problem: null });
    expect((await cli(moved, 'memory', 'list')).stdout).toContain('indent with tabs');
    await open.ready();
    await open.land();
    expect(moved.read('c.txt')).toBe('c\n');
  });
});
