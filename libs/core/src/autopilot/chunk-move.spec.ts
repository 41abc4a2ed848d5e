import fc from 'fast-check';
import { isClosed } from './statuses';
import { ChunkWorld, type Dice } from './testing/chunk-world';

const SEEDED = { seed: 6, numRuns: 600 };
const ROLLS = fc.array(fc.nat(5039), { minLength: 20, maxLength: 400, size: 'max' });
const HELPFUL: Dice = ([first]) => first;

/** Plays until the rolls run out. */
function play(rolls: number[], afterStep: (world: ChunkWorld) => void = () => undefined): ChunkWorld {
  const world = new ChunkWorld();
  const left = [...rolls];
  while (left.length > 0 && !isClosed(world.state)) {
    world.step((choices) => choices[(left.shift() ?? 0) % choices.length]);
    afterStep(world);
  }
  return world;
}

it('has no path to DONE without the evidence', () => {
  const holds = new Set<string>();
  let done = 0;
  const property = fc.property(ROLLS, (rolls) => {
    const world = play(rolls, ({ state }) => {
      if (state.attempts > state.attemptLimit) throw new Error('The Developer went past its limit.');
    });
    for (const reason of world.holds) holds.add(reason);
    if (world.state.status !== 'DONE') return;
    done++;
    const { check, redOnBase, qaPassed, seriousItem, flagged, files, conflicts, review } = world.tree;
    const isWaived = (code: string): boolean => review?.waivers.some((one) => one.code === code) ?? false;
    expect({ session: world.session, qaPassed, files, conflicts }).toEqual({
      session: 'LANDED',
      qaPassed: true,
      files: ['a.ts'],
      conflicts: [],
    });
    expect(check === 'PASSED' || (redOnBase && isWaived('CHECK_FAILS_ON_BASE'))).toBe(true);
    expect(!flagged || isWaived('FLAGGED')).toBe(true);
    expect(!seriousItem || world.decidedItems.length > 0).toBe(true);
  });
  fc.assert(property, SEEDED);
  // The walks must reach what they are meant to try: DONE, and every hold but that of a skipped dependency.
  expect(done).toBeGreaterThan(50);
  expect(holds.size).toBe(14);
});

it('has no state without a way out: once everyone helps, the chunk gets DONE', () => {
  const property = fc.property(ROLLS, (rolls) => {
    const world = play(rolls);
    fc.pre(world.state.status !== 'CANCELLED');
    for (let step = 0; step < 30; step++) world.step(HELPFUL);
    expect(world.state.status).toBe('DONE');
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});
