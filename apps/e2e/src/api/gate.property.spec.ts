import path from 'node:path';
import fc from 'fast-check';
import { startCountersign } from '../harness';
import { chunk, importPackage, SETTINGS } from './testing/packages';
import { mutate, Session, startSession } from './testing/sessions';

const FILES = {
  'web/page': 'page\n',
  'pay/countersign.yml': "checks:\n  test: '! grep cheap v'\n",
  'pay/v': 'dear\n',
};

let countersign;

beforeAll(async () => {
  countersign = await startCountersign({ settings: SETTINGS });
});
afterAll(() => countersign.stop());

/** A repository with nested rules, and one session in it: of the root, of a folder, or a package's final review. */
class World {
  edits = 0;
  /** The commit message that the latest decision approved. Null after a refusal. */
  approvedMessage = null;
  dropped = [];

  static async with(kind) {
    const work = await importPackage(countersign, { chunks: [chunk('api')] }, FILES);
    const { repository } = work;
    repository.git('switch', '-qc', 'light');
    repository.commit('Lighter', {
      'countersign.yml': "checks:\n  test: 'true'\n",
      'pay/countersign.yml': '',
    });
    repository.git('switch', '-q', 'main');
    repository.commit('To drop', { 'dropped.md': 'dropped\n' });

    const folder = { path: path.join(repository.path, kind === 'folder' ? 'web' : '') };
    const { id: projectId } = await mutate(countersign, 'addProject', 'AddProjectInput', folder);
    if (kind === 'package') await work.call('approveWorkPackage');
    const { id } =
      kind === 'package'
        ? (await work.until('IN_REVIEW')).reviewSession
        : await startSession(countersign, projectId);
    const { workspacePath } = await new Session(countersign, id, '').get('workspacePath');
    const session = new Session(
      countersign,
      id,
      kind === 'folder' ? path.dirname(workspacePath) : workspacePath,
    );
    return Object.assign(new World(), { repository, projectId, session });
  }

  async decide(mutation, type) {
    await this.session.call('takeCheckpoint');
    const { tree, commitMessage } = await this.session.get('tree commitMessage');
    await this.session.call(mutation, type, { tree });
    this.approvedMessage = mutation === 'approveSession' ? commitMessage : null;
  }
}

const CALLS = {
  edit: (world) => world.session.write(`web/${(world.edits += 1)}.txt`, 'fine\n'),
  editPay: ({ session }) => session.write('pay/v', 'dearer\n'),
  break: ({ session }) => session.write('bad.txt', 'broken\n'),
  breakPay: ({ session }) => session.write('pay/v', 'cheap\n'),
  restore: async ({ session }) => {
    const checkpointId = (await session.get()).checkpoints.slice(-2)[0].id;
    await session.call('restoreCheckpoint', 'RestoreCheckpointInput', { checkpointId });
  },
  reword: (world) =>
    world.session.call('setCommitMessage', 'SetCommitMessageInput', {
      message: `Words ${(world.edits += 1)}`,
    }),
  queue: ({ session }) => session.queue(),
  approve: (world) => world.decide('approveSession', 'ApproveSessionInput'),
  refuse: (world) => world.decide('requestChanges', 'ReviewSessionInput'),
  ready: async (world) => {
    await world.session.validate();
    await CALLS.approve(world);
  },
  moveTarget: ({ repository }) => repository.git('commit', '--allow-empty', '-qm', 'Move'),
  forcePush: async ({ session, repository, dropped }) => {
    if ((await session.settled()).status !== 'OPEN' || dropped.length > 0) return;
    dropped.push(repository.git('rev-parse', ':/To drop'));
    repository.git('reset', '-q', '--hard', `${dropped[0]}^`);
  },
  retarget: ({ projectId }) =>
    mutate(countersign, 'setTargetBranch', 'SetTargetBranchInput', { projectId, targetBranch: 'light' }),
  land: ({ session }) => session.call('landSession'),
};

/** Orders that once went wrong, and that a short random run would rarely find. */
const EXAMPLES = [
  ['root', ['ready', 'edit', 'refuse', 'restore']],
  ['root', ['ready', 'reword']],
  ['folder', ['breakPay', 'ready']],
  ['folder', ['break', 'retarget', 'ready']],
  ['package', ['ready', 'forcePush']],
];

it('lands only what was checked by its own rules and last approved, whatever the sequence of calls', async () => {
  const outcomes = new Set();
  const kinds = fc.constantFrom('root', 'root', 'folder', 'folder', 'package');
  const sequence = fc.array(fc.constantFrom(...Object.keys(CALLS), 'ready', 'ready', 'ready', 'land'), {
    minLength: 3,
    maxLength: 6,
  });
  await fc.assert(
    fc.asyncProperty(kinds, sequence, async (kind, names) => {
      const world = await World.with(kind);
      const { session, repository } = world;
      const light = repository.git('rev-parse', 'light');
      for (const name of ['edit', ...names, 'land']) {
        await Promise.resolve(CALLS[name](world)).catch((error) => {
          expect(['GATE_CLOSED', 'STALE', 'CONFLICT']).toContain(error.code);
        });
      }
      const { status, landedCommit, validations, reviews } = await session.settled();
      outcomes.add(status);
      expect(repository.git('log', '--format=%H', `--grep=${session.id}`)).toBe(landedCommit ?? '');
      expect(repository.git('rev-parse', 'light')).toBe(light);
      if (status !== 'LANDED') return;

      const tree = repository.git('rev-parse', `${landedCommit}^{tree}`);
      const changed = repository.git('diff', '--name-only', `${landedCommit}^`, landedCommit).split('\n');
      for (const check of new Set(changed.map((file) => (file.startsWith('pay/') ? 'pay/test' : 'test'))))
        expect(validations).toContainEqual(expect.objectContaining({ check, status: 'PASSED', tree }));
      expect(reviews).toContainEqual(expect.objectContaining({ decision: 'APPROVED', outdated: false }));
      expect(repository.git('log', '-1', '--format=%B', landedCommit)).toContain(
        `${world.approvedMessage}\n`,
      );
      expect([repository.exists('bad.txt'), repository.read('pay/v')]).toEqual([
        false,
        expect.stringMatching(/^dear/),
      ]);
      for (const commit of world.dropped) expect(repository.git('rev-list', 'main')).not.toContain(commit);
    }),
    { seed: 20261, numRuns: 17, examples: EXAMPLES, endOnFailure: true },
  );
  expect([...outcomes]).toEqual(expect.arrayContaining(['LANDED', 'OPEN']));
}, 300_000);
