import fc from 'fast-check';
import { nextPackageMove, type PackageFacts } from './package-move';
import type { QueuedChunk } from './queue';
import { isAtWork, type ChunkStatus } from './statuses';

function queued(key: string, status: ChunkStatus, dependsOn: string[] = [], more = {}): QueuedChunk {
  return { definition: { key, milestone: null, dependsOn }, status, origin: 'PLANNED', ...more };
}

function facts(chunks: QueuedChunk[], more: Partial<PackageFacts> = {}): PackageFacts {
  const controls = {
    passedStops: [],
    paused: false,
    finishing: false,
    closeRequested: false,
    declined: null,
    fault: null,
  };
  const settings = { stopAfter: [], maxParallel: 2 };
  return {
    status: 'ACTIVE',
    settings,
    chunks,
    exhausted: null,
    blockingDebt: [],
    review: null,
    ...controls,
    ...more,
  };
}

it('goes on with unaffected chunks while one waits, up to the parallel limit', () => {
  const chunks = [
    queued('a', 'BLOCKED'),
    queued('b', 'BACKLOG', ['a']),
    queued('c', 'BACKLOG'),
    queued('d', 'IN_QA'),
  ];
  expect(nextPackageMove(facts(chunks))).toEqual({ move: 'START', key: 'c' });
  expect(nextPackageMove(facts([...chunks, queued('e', 'DEVELOPING')]))).toMatchObject({
    move: 'REST',
    status: 'ACTIVE',
  });
});

it('lets only an emergency past a stop, and a debt’s chunk past blocking debt', () => {
  const chunks = [queued('a', 'DONE'), queued('b', 'BACKLOG')];
  const stop = { settings: { stopAfter: ['a'], maxParallel: 2 } };
  const debt = { blockingDebt: [{ id: '1', text: 'Slow', hasChunk: true }] };
  const mending = queued('c', 'BACKLOG', [], { origin: 'DEBT' });
  const urgent = queued('d', 'BACKLOG', [], { origin: 'EMERGENCY' });
  expect(nextPackageMove(facts([...chunks, mending], stop))).toMatchObject({
    stops: [{ kind: 'CHOSEN_STOP' }],
  });
  expect(nextPackageMove(facts([...chunks, urgent], stop))).toEqual({ move: 'START', key: 'd' });
  expect(nextPackageMove(facts([...chunks, mending], debt))).toEqual({ move: 'START', key: 'c' });
});

it('asks before it starts a chunk whose dependency was skipped', () => {
  const move = nextPackageMove(facts([queued('a', 'CANCELLED'), queued('b', 'BACKLOG', ['a'])]));
  expect(move).toMatchObject({ move: 'HOLD', key: 'b', hold: { reason: 'DEPENDENCY_SKIPPED' } });
});

describe('in the final review', () => {
  const done = queued('a', 'DONE');
  const moveOf = (chunks: QueuedChunk[], review = {}, more = {}) =>
    nextPackageMove(
      facts(chunks, {
        status: 'IN_REVIEW',
        finishing: true,
        review: {
          status: 'OPEN',
          nextStep: 'APPROVE',
          content: 'tree',
          request: null,
          failure: null,
          isFollowingUp: false,
          ...review,
        },
        ...more,
      }),
    );

  it('puts it off when a chunk that was left behind goes back to work', () => {
    expect(moveOf([done, queued('b', 'BLOCKED')])).toMatchObject({ move: 'REST', status: 'IN_REVIEW' });
    expect(moveOf([done, queued('b', 'DEVELOPING')])).toMatchObject({ move: 'REOPEN' });
  });

  it('asks about a failure, unless an agent is at work on it', () => {
    const failed = { nextStep: 'FIX', failure: 'The check test failed.' };
    expect(moveOf([done], failed)).toMatchObject({ stops: [{ kind: 'REVIEW_BLOCKED' }] });
    expect(moveOf([done], { ...failed, isFollowingUp: true })).toMatchObject({ stops: [] });
  });

  it('checks what was edited since, once it is asked to commit', () => {
    expect(moveOf([done], { nextStep: 'RUN_CHECKS' }, { closeRequested: true })).toEqual({
      move: 'CHECK_REVIEW',
    });
  });
});

it('starts only what is ready, and never rests without work, a question or a pause', () => {
  const statuses = fc.constantFrom<ChunkStatus>(
    'BACKLOG',
    'DEVELOPING',
    'IN_QA',
    'BLOCKED',
    'DONE',
    'CANCELLED',
  );
  const queues = fc
    .array(fc.tuple(statuses, fc.subarray([0, 1, 2, 3])), { minLength: 1, maxLength: 5 })
    .map((rows) =>
      rows.map(([status, on], key) => queued(String(key), status, on.filter((one) => one < key).map(String))),
    );
  const controls = fc.record({
    settings: fc.record({ stopAfter: fc.subarray(['0']), maxParallel: fc.integer({ min: 1, max: 3 }) }),
    passedStops: fc.subarray(['0']),
    paused: fc.constantFrom(false, false, false, true),
    finishing: fc.boolean(),
    declined: fc.constantFrom(null, 'Rejected.'),
    exhausted: fc.constantFrom(null, null, '2 tokens of 1 token'),
    blockingDebt: fc.subarray([{ id: '1', text: 'Slow', hasChunk: false }]),
  });
  const property = fc.property(queues, controls, (chunks, more) => {
    const next = nextPackageMove(facts(chunks, more));
    if (next.move === 'START') {
      const { status, definition } = chunks[Number(next.key)];
      expect(status).toBe('BACKLOG');
      expect(definition.dependsOn.filter((key) => chunks[Number(key)].status !== 'DONE')).toEqual([]);
      expect(more).toMatchObject({ paused: false, finishing: false, exhausted: null, blockingDebt: [] });
    }
    if (next.move === 'OPEN_REVIEW') expect([...chunks.filter(isAtWork), ...more.blockingDebt]).toEqual([]);
    if (next.move !== 'REST') return;
    const isAsking = next.stops.length > 0 || chunks.some(({ status }) => status === 'BLOCKED');
    expect(next.status === 'ACTIVE' ? chunks.some(isAtWork) : isAsking || more.paused).toBe(true);
  });
  fc.assert(property, { seed: 6, numRuns: 2000 });
});
