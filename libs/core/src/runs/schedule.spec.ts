import fc from 'fast-check';
import { matchesAny } from '../config';
import { schedule, type Schedulable } from './schedule';
import { hasStepEnded } from './statuses';
import { writesOverlap } from './writes';

const OPTIONS = { seed: 20_261, numRuns: 400 };

const glob = fc
  .array(fc.constantFrom('a', 'b', 'a.ts', 'b.md', '*', '*.ts', 'a*', '**', '{a,b}', '?'), {
    minLength: 1,
    maxLength: 3,
  })
  .map((segments) => segments.join('/'));

describe('writesOverlap', () => {
  it.each([
    [['src/**'], ['src/a.ts'], true],
    [['out'], ['./out/a/b.js'], true],
    [['README.md'], ['readme.md'], true],
    [['**/*.md'], ['docs/a.md'], true],
    [['src/a/**'], ['src/b/**'], false],
    [['src/*.ts'], ['src/*.css'], false],
    [['out'], ['output'], false],
    [[], ['**'], false],
    [[], null, true],
  ])('%j and %j: %s', (a, b, expected) => {
    expect([writesOverlap(a, b), writesOverlap(b, a)]).toEqual([expected, expected]);
  });

  it('never separates two globs that match one path', () => {
    const names = ['a', 'b', 'a.ts', 'b.md'];
    const below = (paths: string[]): string[] =>
      paths.flatMap((path) => names.map((name) => `${path}/${name}`));
    const paths = [...names, ...below(names), ...below(below(names))];
    const property = fc.property(fc.tuple(glob), fc.tuple(glob), (a, b) => {
      const isShared = paths.some((path) => matchesAny(a, path) && matchesAny(b, path));
      expect(isShared && !writesOverlap(a, b)).toBe(false);
    });
    fc.assert(property, OPTIONS);
  });
});

describe('schedule', () => {
  const plans = fc.array(
    fc.record({
      earlier: fc.uniqueArray(fc.nat(11), { maxLength: 3 }),
      writes: fc.option(fc.array(glob, { maxLength: 2 })),
      fails: fc.constantFrom(false, false, false, true),
      asks: fc.constantFrom(false, false, true),
    }),
    { minLength: 1, maxLength: 12 },
  );

  it('starts all that may start and nothing else, in any order of events, until every step has ended', () => {
    const property = fc.property(
      plans,
      fc.integer({ min: 1, max: 4 }),
      fc.infiniteStream(fc.nat()),
      (plan, max, picks) => {
        const steps = plan.map(({ earlier, ...traits }, index) => ({
          ...traits,
          key: `s${index}`,
          status: 'PENDING' as Schedulable['status'],
          dependsOn: earlier.filter((other) => other < index).map((other) => `s${other}`),
          answered: false,
        }));
        const needs = ({ dependsOn }: Schedulable): string[] =>
          steps.filter(({ key }) => dependsOn.includes(key)).map(({ status }) => status);
        const isReady = (step: (typeof steps)[number]): boolean =>
          step.status === 'WAITING'
            ? step.answered
            : step.status === 'PENDING' && needs(step).every((one) => one === 'SUCCEEDED');

        for (;;) {
          const { start, skip } = schedule(steps, max, (step) => step.answered);
          expect(start.every(isReady)).toBe(true);
          for (const step of start) step.status = 'RUNNING';
          for (const step of skip) step.status = 'SKIPPED';

          const running = steps.filter(({ status }) => status === 'RUNNING');
          const clashes = (step: Schedulable): boolean =>
            running.some((other) => other !== step && writesOverlap(step.writes, other.writes));
          expect(running.length).toBeLessThanOrEqual(max);
          expect(running.some(clashes)).toBe(false);
          expect(running.length === max || steps.filter(isReady).every(clashes)).toBe(true);

          const events = [...running, ...steps.filter((step) => step.status === 'WAITING' && !step.answered)];
          if (events.length === 0) break;
          const next = events[picks.next().value % events.length];
          if (next.status === 'WAITING') next.answered = true;
          else if (next.asks && !next.answered) next.status = 'WAITING';
          else next.status = next.fails ? 'FAILED' : 'SUCCEEDED';
        }

        for (const step of steps) {
          expect(hasStepEnded(step.status)).toBe(true);
          expect(step.status === 'SKIPPED').toBe(needs(step).some((status) => status !== 'SUCCEEDED'));
        }
      },
    );
    fc.assert(property, OPTIONS);
  });
});
