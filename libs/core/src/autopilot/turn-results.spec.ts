import { briefFor, type ChunkState } from './chunk-state';
import { chunk } from './testing/chunks';
import { afterTurn } from './turn-results';

function after(purpose, reply: string, researchGating = true, more: Partial<ChunkState> = {}) {
  const state = {
    status: 'DEVELOPING',
    attempts: 1,
    attemptLimit: 3,
    brief: briefFor('DEVELOP'),
    researched: false,
    ...more,
  };
  return afterTurn(purpose, { state: 'REPLIED', reply }, { state, definition: chunk('api'), researchGating })
    .changes;
}

it('spends one attempt on a missing mechanism, under the policy, and never on a reserved matter', () => {
  const missing = 'I looked.\n**MISSING MECHANISM:** no CSV writer';
  const stopped = { status: 'BLOCKED', hold: { reason: 'MISSING_MECHANISM' } };
  expect(after('DEVELOP', missing)).toEqual({
    researched: true,
    brief: briefFor('RESEARCH', 'no CSV writer'),
  });
  expect(after('DEVELOP', missing, true, { researched: true })).toMatchObject(stopped);
  expect(after('DEVELOP', missing, false)).toMatchObject(stopped);
  expect(after('DEVELOP', 'MISSING MECHANISM: a production credential')).toMatchObject(stopped);
});

it('takes a marker only at the start of a line', () => {
  expect(after('DEVELOP', 'I had no use for `DISAGREE:` here.')).toEqual({ brief: null });
  expect(after('DEVELOP', 'DISAGREE: the header is there')).toMatchObject({
    hold: { reason: 'DISAGREEMENT' },
  });
});

it('adds the Prompt Synthesizer’s advice, and takes an unreadable reply as a veto', () => {
  expect(after('SYNTHESIZE', '{"decision":"improve","text":"Keep the roles"}')).toMatchObject({
    brief: { advice: 'Keep the roles', vetted: true },
  });
  expect(after('SYNTHESIZE', 'Fine by me')).toMatchObject({ hold: { reason: 'PROMPT_VETOED' } });
});

it.each([
  'DECISION NEEDED: none',
  '**DECISION NEEDED:** None. I kept the name.\nDISAGREE: n/a\nMISSING MECHANISM: -',
])('asks no one after %j', (reply) => expect(after('DEVELOP', `Done.\n${reply}`)).toEqual({ brief: null }));

it.each(['DECISION NEEDED: None of the formats fits', 'DISAGREE: none\nDECISION NEEDED:\nCSV or JSON?'])(
  'asks a person after %j',
  (reply) => expect(after('DEVELOP', reply)).toMatchObject({ hold: { reason: 'REQUIRES_DECISION' } }),
);
