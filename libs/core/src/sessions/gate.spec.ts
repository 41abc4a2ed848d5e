import fc from 'fast-check';
import { BLOCKER_KINDS } from './blocker-kinds';
import { withSessionTrailer } from './commit-message';
import { evaluateGate, landingMove } from './gate';
import { VALIDATION_TRANSITIONS } from './statuses';

const passed = { name: 'test', kind: 'CHECK', status: 'PASSED', error: null, statusOnBase: null };
const approval = (...waivers) => ({ decision: 'APPROVED', reason: null, waivers });
const flag = (path) => ({ code: 'PROTECTED_PATH', message: 'Protected.', path, line: null });
const clean = {
  shortId: '1234abcd',
  targetBranch: 'main',
  target: 'AT_BASE',
  changedFileCount: 1,
  rulesFault: null,
  foldersWithoutChecks: [],
  unproved: [],
  unnoticed: [],
  packageHold: null,
  forgeWait: null,
  checks: [passed],
  conflicts: [],
  oversized: [],
  leftOut: [],
  secrets: [],
  flags: [],
  review: approval(),
  obstacle: null,
};

it.each([
  ['LAND', 'LAND', {}],
  ['LAND', 'LAND', { obstacle: { code: 'TARGET_BUSY', message: 'Busy.', nextAction: 'Retry.' } }],
  ['MAKE_CHANGES', 'STOP', { changedFileCount: 0 }],
  ['RESOLVE_CONFLICT', 'STOP', { conflicts: ['a'] }],
  ['RUN_CHECKS', 'RUN_CHECKS', { checks: [{ ...passed, status: null }] }],
  ['RUN_CHECKS', 'STOP', { checks: [{ ...passed, status: 'CANCELLED' }] }],
  ['WAIT', 'WAIT', { checks: [{ ...passed, status: 'RUNNING' }] }],
  ['WAIT', 'WAIT', { checks: [{ ...passed, status: 'FAILED', statusOnBase: 'QUEUED' }] }],
  ['FIX', 'STOP', { checks: [{ ...passed, status: 'TIMED_OUT' }] }],
  ['APPROVE', 'STOP', { checks: [{ ...passed, status: 'FAILED', statusOnBase: 'FAILED' }] }],
  ['APPROVE', 'STOP', { review: null }],
  ['APPROVE', 'STOP', { packageHold: 'Not yet.' }],
  ['FIX', 'STOP', { target: 'UNRELATED' }],
])('tells a person %s and a landing %s, given %j', (nextStep, move, difference) => {
  const evidence = { ...clean, ...difference };
  expect([evaluateGate(evidence).nextStep, landingMove(evidence)]).toEqual([nextStep, move]);
});

it('does not call a session approved when changes were requested', () => {
  const { stages } = evaluateGate({ ...clean, review: { ...approval(), decision: 'CHANGES_REQUESTED' } });
  expect(stages).toContainEqual({ name: 'APPROVAL', state: 'PENDING', summary: 'Not approved' });
});

it('lets a waiver cover its own blocker and no other of the same code', () => {
  const [seen] = evaluateGate({ ...clean, flags: [flag('a')] }).blockers;
  const gate = evaluateGate({ ...clean, flags: [flag('a'), flag('b')], review: approval(seen) });
  expect(gate.blockers.map((blocker) => blocker.subject)).toEqual([expect.stringMatching(/^b/)]);
});

it('opens only on approved and passing work, and gives every blocker a next action', () => {
  const status = fc.constantFrom(null, 'PASSED', 'PASSED', ...Object.keys(VALIDATION_TRANSITIONS));
  const check = fc.record({
    name: fc.constant('test'),
    kind: fc.constantFrom('CHECK', 'HOOKS'),
    status,
    error: fc.constant(null),
    statusOnBase: status,
  });
  const everyWaiver = Object.keys(BLOCKER_KINDS).flatMap((code) =>
    ['', 'test'].map((subject) => ({ code, subject })),
  );
  const difference = fc.record({
    checks: fc.array(check, { maxLength: 3 }),
    conflicts: fc.constantFrom([], [], ['a']),
    review: fc.constantFrom(null, approval(), approval(...everyWaiver), {
      ...approval(...everyWaiver),
      decision: 'CHANGES_REQUESTED',
    }),
  });
  fc.assert(
    fc.property(difference, ({ checks, conflicts, review }) => {
      const gate = evaluateGate({ ...clean, checks, conflicts, review });
      const isExcused = (one) =>
        one.kind === 'CHECK' &&
        one.status === 'FAILED' &&
        one.statusOnBase === 'FAILED' &&
        review.waivers.length > 0;
      const deserves =
        review?.decision === 'APPROVED' &&
        conflicts.length === 0 &&
        checks.every((one) => one.status === 'PASSED' || isExcused(one));
      expect(gate.open).toBe(deserves);
      expect(gate.blockers.filter((blocker) => blocker.nextAction === '')).toEqual([]);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

it.each([
  ['fix: it', 'fix: it\n\nCountersign-Session: 1\n'],
  ['Fix\n\nCloses: 7', 'Fix\n\nCloses: 7\nCountersign-Session: 1\n'],
  ['Fix\n\nCountersign-Session: 1\n', 'Fix\n\nCountersign-Session: 1\n'],
])('puts the trailer where git reads it in %j', (message, expected) => {
  expect(withSessionTrailer(message, '1')).toBe(expected);
});
