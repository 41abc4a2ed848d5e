import fc from 'fast-check';
import { CountersignError } from '../errors';
import { applyRequirementEvent, type RequirementEvent } from './apply-event';
import { requirementPrompt } from './prompts';
import { eventOfAnswer, requirementQuestions } from './questions';
import { isStep, latestVersion, REQUIREMENT_STATUSES, type RequirementState } from './state';
import { after, APPROVE, ASK, BLOCK, DRAFT, DRAFTED, FACTS, PASS, PLAN, said } from './testing/samples';

const EDIT: RequirementEvent = { type: 'EDITED', draft: { ...DRAFT, goal: 'Another' }, by: 'operator' };

describe('a review', () => {
  it.each([
    '',
    'PASS',
    '{"verdict":"PASS"',
    '{"verdict":"PASS or BLOCKED"}',
    '{"findings":[]}',
    '["PASS"]',
    '{"verdict":"PASS","questions":["Which?"]}',
    '{"verdict":"BLOCKED"}',
  ])('is not read from %j, and a person is asked after three', (reply) => {
    expect(after(DRAFTED, said(reply))).toMatchObject({ status: 'REVIEWING', versions: [{ review: null }] });
    expect(after(DRAFTED, said(reply), said(reply), said(reply)).hold?.step).toBe('REVIEWING');
  });

  it('goes back to Intake twice, and then to a person', () => {
    const twice = [DRAFTED, BLOCK, DRAFTED, BLOCK];
    expect(requirementPrompt(after(...twice), 'DRAFTING', FACTS)).toContain('- Too vague');
    expect(after(...twice, DRAFTED, ASK)).toMatchObject({ status: 'BLOCKED', unanswered: [] });
  });

  it('waits for every answer', () => {
    const answer = (question: string): RequirementEvent => ({ type: 'ANSWERED', question, answer: 'This' });
    expect(after(DRAFTED, ASK, answer('For whom?')).status).toBe('WAITING_FOR_ANSWERS');
    expect(after(DRAFTED, ASK, answer('For whom?'), answer('Which format?')).status).toBe('DRAFTING');
  });
});

it('approves only the latest version, once review has passed it', () => {
  expect(() => after(DRAFTED, APPROVE)).toThrow('after Requirements Review has passed it');
  expect(() => after(DRAFTED, PASS, EDIT, PASS, APPROVE)).toThrow('latest version is 2, not 1');
});

it('keeps the findings on an accepted plan as open questions', () => {
  const held = [DRAFTED, PASS, APPROVE, PLAN, BLOCK, PLAN, BLOCK, PLAN, BLOCK];
  expect(after(...held, { type: 'PLAN_ACCEPTED' }).plan?.definition.openQuestions).toEqual(['Too vague']);
});

describe('whatever happens', () => {
  const GOOD_REPLIES = { DRAFTING: DRAFTED, REVIEWING: PASS, PLANNING: PLAN, REVIEWING_PLAN: PASS };

  /** Each is an option that the person is really offered. */
  function answers(state: RequirementState, hasPackage: boolean): RequirementEvent[] {
    return requirementQuestions(state).flatMap(({ topic, subject, options, freeText }) =>
      [...options, ...(freeText ? ['Some words'] : [])].map((answer) =>
        eventOfAnswer({ topic, subject, answer, comment: 'Because', by: 'operator', hasPackage }),
      ),
    );
  }

  function wayOn(state: RequirementState, hasPackage = false): RequirementEvent | undefined {
    if (isStep(state.status)) return GOOD_REPLIES[state.status];
    return state.status === 'APPROVED'
      ? { type: 'PLAN_REQUESTED', guidance: null }
      : answers(state, hasPackage)[0];
  }

  const anyEvent = fc.oneof(
    { weight: 12, arbitrary: fc.boolean().map((has) => (state: RequirementState) => wayOn(state, has)) },
    { weight: 2, arbitrary: fc.nat(3).map((n) => (state: RequirementState) => answers(state, false)[n]) },
    {
      weight: 12,
      arbitrary: fc
        .constantFrom<RequirementEvent>(
          ...[DRAFTED, PASS, BLOCK, ASK, PLAN, said('Fine by me'), EDIT, APPROVE, { ...APPROVE, version: 2 }],
          { type: 'FAILED', problem: 'No agent' },
          { type: 'CHANGE_REQUESTED', request: 'More' },
          { type: 'PLAN_REQUESTED', guidance: null },
          { type: 'RETRIED', guidance: null },
          { type: 'PLAN_ACCEPTED' },
        )
        .map((event) => () => event),
    },
  );

  function tryEvent(state: RequirementState, event?: RequirementEvent): RequirementState {
    try {
      return event ? applyRequirementEvent(state, event) : state;
    } catch (error) {
      if (error instanceof CountersignError) return state;
      throw error;
    }
  }

  function inEveryState(check: (state: RequirementState) => void): void {
    const seen = new Set<string>();
    const property = fc.property(
      fc.array(anyEvent, { minLength: 5, maxLength: 25, size: 'max' }),
      (events) => {
        let state = after();
        for (const eventFor of events) {
          state = tryEvent(state, eventFor(state));
          seen.add(state.status);
          check(state);
        }
      },
    );
    fc.assert(property, { seed: 20_266, numRuns: 150 });
    expect([...seen].toSorted()).toEqual(REQUIREMENT_STATUSES.toSorted());
  }

  it('nothing is planned from a version that is not passed and approved', () => {
    inEveryState((state) => {
      if (!state.plan && !state.status.includes('PLAN')) return;
      expect(latestVersion(state)).toMatchObject({ review: { verdict: 'PASS' }, approvedBy: 'operator' });
    });
  });

  it('every option works, and the first ones lead to a package', () => {
    inEveryState((start) => {
      for (const event of answers(start, false)) applyRequirementEvent(start, event);
      let state = start;
      for (let moves = 0, event = wayOn(state); event && moves < 10; moves++, event = wayOn(state)) {
        if (isStep(state.status)) requirementPrompt(state, state.status, FACTS);
        state = applyRequirementEvent(state, event);
      }
      expect(state.status).toBe(start.status === 'CANCELLED' ? 'CANCELLED' : 'PLANNED');
    });
  });

  it('the roles never go on for ever without a person', () => {
    const replies = fc.infiniteStream(fc.constantFrom(DRAFTED, BLOCK, PLAN, said('Hm')));
    const property = fc.property(
      fc.constantFrom(after(), after(DRAFTED, PASS, APPROVE)),
      replies,
      (start, stream) => {
        let state = start;
        for (const reply of stream.take(18))
          if (isStep(state.status)) state = applyRequirementEvent(state, reply);
        expect(state.status).toBe('BLOCKED');
      },
    );
    fc.assert(property, { seed: 20_266, numRuns: 100 });
  });
});
