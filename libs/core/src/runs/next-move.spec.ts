import { exhaustedBudget, extendedBudget, parseBudget } from './budget';
import { checksVerdict, reproductionVerdict, type CheckResult } from './check-feedback';
import { nextMove, type RunState } from './next-move';

const RUN: RunState = {
  mode: 'ORCHESTRATE',
  approval: 'PLAN',
  dryRun: false,
  phase: 'PLAN',
  iteration: 1,
  maxIterations: 5,
  hasPlanner: true,
  sessionEndedAs: null,
  isHeld: false,
  exhausted: null,
  isSetupUnderWay: false,
  turn: null,
  steps: [],
  needsExecutor: false,
  isReproducing: false,
  verdict: { state: 'PENDING' },
};
const red = { phase: 'CHECK', verdict: { state: 'FAILED', reason: 'Red.', feedback: 'log' } } as const;
const green = { phase: 'CHECK', verdict: { state: 'PASSED' } } as const;
const failed = { move: 'END', status: 'FAILED' };

describe('nextMove', () => {
  it.each<[string, Partial<RunState>, object]>([
    ['asks before it executes', { phase: 'PROPOSE' }, { move: 'ASK_APPROVAL' }],
    ['executes no dry run', { phase: 'PROPOSE', dryRun: true, approval: 'NONE' }, { status: 'DRY_RUN' }],
    ['only plans in PLAN mode', { phase: 'PROPOSE', mode: 'PLAN', approval: 'NONE' }, { status: 'PLANNED' }],
    ['waits for the setup', { phase: 'BEGIN', isSetupUnderWay: true }, { move: 'WAIT' }],
    [
      'checks what an agent says',
      { phase: 'WORK', turn: { state: 'REPLIED', reply: 'Passed' } },
      { move: 'CHECK' },
    ],
    ['completes on passing checks', green, { status: 'COMPLETED' }],
    ['does not complete on a reproduction', { ...green, isReproducing: true }, { move: 'KEEP_REPRODUCTION' }],
    ['tries again after a failure', red, { move: 'RETRY', feedback: 'log' }],
    ['makes one pass in EXECUTE mode', { ...red, mode: 'EXECUTE' }, failed],
    ['stops at its last iteration', { ...red, iteration: 5 }, failed],
    ['cannot replan without a planner', { ...red, hasPlanner: false }, failed],
    ['needs no planner in AGENT mode', { ...red, mode: 'AGENT', hasPlanner: false }, { move: 'RETRY' }],
    ['does nothing while held', { ...green, isHeld: true }, { move: 'WAIT' }],
    [
      'ends with its session, even while held',
      { isHeld: true, sessionEndedAs: 'FAILED' },
      { status: 'CANCELLED', reason: 'Its session ended as failed.' },
    ],
    [
      'fails when its turn is cancelled',
      { phase: 'WORK', turn: { state: 'CANCELLED' } },
      { ...failed, reason: "The developer's turn was cancelled." },
    ],
    ['spends nothing over budget', { exhausted: 'all' }, { move: 'ASK_BUDGET' }],
    ['finishes over budget what is paid for', { ...green, exhausted: 'all' }, { status: 'COMPLETED' }],
    ['asks no one in a dry run over budget', { exhausted: 'all', dryRun: true }, failed],
  ])('%s', (_, state, expected) => {
    expect(nextMove({ ...RUN, ...state })).toMatchObject(expected);
  });
});

describe('verdicts', () => {
  const result = (
    status: CheckResult['status'],
    exitCode: number | null = null,
    output = '',
  ): CheckResult => ({
    name: 'test',
    command: 'npm test',
    status,
    exitCode,
    output,
  });

  it('waits for every check, and passes only passes', () => {
    expect(checksVerdict([result('FAILED'), result('RUNNING')]).state).toBe('PENDING');
    for (const status of ['STALE', 'CANCELLED', 'ERROR', 'TIMED_OUT'] as const) {
      expect(checksVerdict([result('PASSED'), result(status)]).state).toBe('FAILED');
    }
  });

  it('quotes both ends of a long output, as plain text', () => {
    const verdict = checksVerdict([result('FAILED', 1, `first${'x'.repeat(1e5)}\u001b[31mlast\u001b[0m`)]);
    expect(verdict).toMatchObject({
      feedback: expect.stringMatching(/^test[^]{0,60}first[^]{0,6100}xlast$/),
    });
  });

  it('takes neither a pass, a timeout nor a missing command for a reproduction', () => {
    const results = [result('FAILED', 1), result('PASSED', 0), result('TIMED_OUT'), result('FAILED', 127)];
    expect(results.map((one) => reproductionVerdict(one).state)).toEqual([
      'PASSED',
      'FAILED',
      'FAILED',
      'FAILED',
    ]);
  });
});

describe('budgets', () => {
  const budget = parseBudget({ tokens: 1000, costUsd: 2 });

  it('is used up by tokens when the cost is unknown', () => {
    expect(exhaustedBudget(budget, { tokens: 999, costUsd: null, durationMs: 1e9 })).toBeNull();
    expect(exhaustedBudget(budget, { tokens: 1000, costUsd: null, durationMs: 0 })).toContain('1,000 tokens');
    expect(exhaustedBudget(budget, { tokens: 1, costUsd: 2.5, durationMs: 0 })).toBe('$2.50 of $2.00');
  });

  it('extends only what was used up', () => {
    const spent = { tokens: 5000, costUsd: 1, durationMs: 7 };
    expect(extendedBudget(budget, budget, spent)).toEqual({ tokens: 6000, costUsd: 2, durationMs: null });
  });

  it('refuses a limit of zero', () => {
    expect(() => parseBudget({ tokens: 0 })).toThrow('above zero');
  });
});
