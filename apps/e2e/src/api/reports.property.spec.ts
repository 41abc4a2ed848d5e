import fc from 'fast-check';
import { startCountersign } from '../harness';
import { chunk, importPackage, SETTINGS } from './testing/packages';
import { ROLES, undo } from './testing/reports';
import { mutate } from './testing/sessions';

const STORY = fc.record({
  second: fc.constantFrom('skip1', 'split1', 'more'),
  atStop: fc.constantFrom('finish', 'continue'),
  ending: fc.constantFrom('land', 'land', 'land', 'cancel'),
  takeBacks: fc.array(fc.record({ byHand: fc.boolean(), pick: fc.nat(2) }), { minLength: 4, maxLength: 4 }),
});
const STORIES = fc.sample(STORY, { seed: 19, numRuns: Number(process.env.COUNTERSIGN_STORIES ?? 2) });

const REPORTS = `status branch report summary { good } handoff { state recommendedAction } delivery { state }
  reviewSession { id } chunks { key outcome { kind } session { id delivery { state } } }`;

let countersign;

beforeAll(async () => {
  countersign = await startCountersign({ settings: SETTINGS });
});
afterAll(() => countersign.stop());

/** Each chunk writes one file, so git says exactly which are there. */
async function expectReportsToMatchGit(work) {
  const { status, branch, chunks, summary, report, handoff, delivery } = await work.get(REPORTS);
  const files = work.repository
    .git('ls-tree', '--name-only', status === 'COMPLETED' ? 'main' : branch)
    .split('\n');
  const there = chunks.map(({ key }) => key).filter((key) => files.includes(`${key}.txt`));
  const keysOf = (test) => chunks.filter(test).map(({ key }) => key);

  expect(keysOf(({ outcome }) => outcome.kind === 'DELIVERED')).toEqual(there);
  expect(keysOf(({ session }) => session?.delivery.state === 'ON_BRANCH')).toEqual(there);
  expect([...new Set(summary.good.map((line) => line.split(':')[0]))]).toEqual(there);
  const done = /## Chunks done\n\n([^#]*)/.exec(report)[1];
  expect([...done.matchAll(/^- (\S+):/gm)].map(([, key]) => key)).toEqual(there);
  expect(handoff.state).toContain(
    `with ${there.length} of ${keysOf(({ outcome }) => outcome.kind !== 'SPLIT').length} chunks`,
  );
  expect(handoff.recommendedAction.includes('it is on main')).toBe(delivery.state === 'ON_BRANCH');

  const { debts } = await countersign.graphql(
    'query ($id: ID) { debts(filter: { projectId: $id, status: [RESOLVED] }) { nodes { status } } }',
    { id: work.projectId },
  );
  const isMended = there.includes('debt-1') && status !== 'CANCELLED';
  expect(debts.nodes).toEqual(isMended ? [{ status: 'RESOLVED' }] : []);
}

it.each(STORIES)('says what is on the branch with $second, $atStop and $ending', async (story) => {
  const { second, atStop, ending, takeBacks } = story;
  const chunks = [chunk('api', { milestone: 'core' }), chunk(second, { milestone: 'core' }), chunk('page')];
  const work = await importPackage(countersign, { stopAfter: ['core'], chunks }, ROLES);
  const debt = await mutate(countersign, 'registerDebt', 'RegisterDebtInput', {
    projectId: work.projectId,
    text: 'Slow',
  });
  await work.call('scheduleDebt', 'ScheduleDebtInput', { debtId: debt.id });
  await work.call('approveWorkPackage');

  if (second === 'skip1') await work.answer(/something serious/, 'skip');
  if (second === 'split1') await work.answer(/chunk split1/, 'split', 'One half\nThe other half');
  await work.question(/stop after core/);
  await work.until('WAITING');
  await expectReportsToMatchGit(work);
  await work.answer(/stop after core/, atStop);
  await work.until('IN_REVIEW');
  await expectReportsToMatchGit(work);

  if (ending === 'cancel') {
    await work.call('cancelWorkPackage');
    await expectReportsToMatchGit(work);
    work.repository.git('branch', '--force', (await work.get('branch')).branch, 'main');
    return expectReportsToMatchGit(work);
  }

  await work.answer(/^Land/, 'approve');
  await work.until('COMPLETED');
  const landed = await work.get(REPORTS);
  const sessionIds = [landed.chunks.find(({ key }) => key === 'debt-1').session.id, landed.reviewSession.id];
  for (const { byHand, pick } of takeBacks) {
    await expectReportsToMatchGit(work);
    const id = sessionIds.at(-1 - (pick % sessionIds.length));
    const { session } = await countersign.graphql(
      'query ($id: ID!) { session(id: $id) { status landedCommit } }',
      { id },
    );
    if (byHand)
      revertByHand(work.repository, id === landed.reviewSession.id ? ['-m', '1'] : [], session.landedCommit);
    else if (session.status === 'LANDED') sessionIds.push(...[await undo(countersign, id)].filter(Boolean));
  }
  await expectReportsToMatchGit(work);

  const first = work.repository.git('rev-list', '--max-parents=0', 'main');
  work.repository.git('read-tree', '--reset', '-u', first);
  work.repository.git('commit', '--allow-empty', '--message', 'Start again');
  await expectReportsToMatchGit(work);

  work.repository.git('reset', '--hard', first);
  await expectReportsToMatchGit(work);
  expect(await work.get('delivery { state }')).toEqual({ delivery: { state: 'DROPPED' } });
});

function revertByHand(repository, options, commit) {
  repository.git('revert', '--no-commit', ...options, commit);
  if (repository.git('status', '--porcelain') === '') repository.git('revert', '--quit');
  else repository.git('commit', '--no-edit');
}
