import fc from 'fast-check';
import { nextPackageMove } from './package-move';
import { keysBeforeStop, wantedChunks } from './queue';

function queued(key, milestone = null, dependsOn = [], status = 'BACKLOG') {
  return { definition: { key, milestone, dependsOn }, status, origin: 'PLANNED' };
}

it('holds all that comes after the next stop, apart from what the stop needs', () => {
  const chunks = [
    queued('a'),
    queued('b', 'backend', ['e']),
    queued('c', 'page'),
    queued('d', 'backend'),
    queued('e'),
  ];
  expect([...keysBeforeStop(chunks, ['page', 'backend'])].sort()).toEqual(['a', 'b', 'd', 'e']);
  expect([...keysBeforeStop(chunks, ['backend', 'b'])].sort()).toEqual(['a', 'b', 'e']);
  expect(keysBeforeStop(chunks, []).size).toBe(5);
});

it('wants a chunk that was set aside only when another needs it', () => {
  const chunks = [queued('a'), queued('b'), queued('fix', null, ['b'])];
  expect(wantedChunks(chunks, ['a', 'b']).map(({ definition }) => definition.key)).toEqual(['b', 'fix']);
});

it('gets through any chunks and stops to the final review', () => {
  const row = fc.tuple(fc.constantFrom(null, 'x', 'y'), fc.subarray(['0', '1', '2', '3']));
  const stops = fc.subarray(['x', 'y', '0', '2']);
  const property = fc.property(
    fc.array(row, { minLength: 4, maxLength: 4 }),
    stops,
    fc.boolean(),
    (rows, stopAfter, isForward) => {
      const chunks = rows.map(([milestone, on], key) =>
        queued(
          String(key),
          milestone,
          on.filter((one) => (isForward ? Number(one) > key : Number(one) < key)),
        ),
      );
      const calm = {
        paused: false,
        finishing: false,
        declined: null,
        fault: null,
        exhausted: null,
        review: null,
      };
      const facts = {
        ...calm,
        chunks,
        settings: { stopAfter, maxParallel: 1 },
        passedStops: [],
        blockingDebt: [],
      };
      for (let next = nextPackageMove(facts); next.move !== 'OPEN_REVIEW'; next = nextPackageMove(facts)) {
        if (next.move === 'START') chunks[Number(next.key)].status = 'DONE';
        else facts.passedStops.push(...JSON.parse(next.stops[0].subject));
      }
      expect(chunks.filter(({ status }) => status !== 'DONE')).toEqual([]);
    },
  );
  fc.assert(property, { seed: 19, numRuns: 500 });
});
