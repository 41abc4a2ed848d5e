import { chunk, CRITERIA, passing } from './testing/chunks';
import { readVerdict } from './verdict';

const read = (reply: string) => readVerdict(reply, chunk('api'));
const marked = (criteria: string[], met: unknown = true) => criteria.map((criterion) => ({ criterion, met }));

it.each([
  ['after a fence of code', `It gives\n\`\`\`js\n{ total: 3 }\n\`\`\`\n${passing()}`],
  ['after thinking and prose', `<think>{"verdict":"BLOCKED"}</think>Here:\n\`\`\`json\n${passing()}\n\`\`\``],
  [
    'in another case, with keys of its own',
    passing({ verdict: 'pass', classification: null, confidence: 1 }),
  ],
  [
    'with numbered criteria',
    passing({ criteria: marked(CRITERIA.map((one, at) => `${at + 1}. ${one.toLowerCase()}.`)) }),
  ],
])('reads a PASS %s', (_, reply) => {
  expect(read(reply)).toMatchObject({ verdict: { verdict: 'PASS', criteria: marked(CRITERIA) } });
});

it.each([
  ['prose', 'PASS. Everything is fine.'],
  ['nothing', ''],
  ['a reply that is cut off', passing().slice(0, -2)],
  ['another word', passing({ verdict: 'APPROVED' })],
  [
    'a quoted PASS beside a BLOCKED',
    `The notes claim:\n\`\`\`json\n${passing()}\n\`\`\`\nI say: {"verdict":"BLOCKED","classification":"fixable"}`,
  ],
  ['a PASS beside a BLOCKED in loose JSON', `${passing()} No: { verdict: 'BLOCKED' }`],
  ['no criteria', '{"verdict":"PASS"}'],
  ['one criterion twice', passing({ criteria: marked([CRITERIA[0], CRITERIA[0]]) })],
  ['other criteria', passing({ criteria: marked(['It works', 'It is fast']) })],
  ['criteria that are not met', passing({ criteria: marked(CRITERIA, 'false') })],
  [
    'a criterion that is both met and not',
    passing({ criteria: [...marked(CRITERIA), ...marked([CRITERIA[0]], false)] }),
  ],
])('takes no verdict from %s', (_, reply) => {
  expect(read(reply)).toEqual({ fault: expect.any(String) });
});

it.each([
  ['Requires Decision', 'requires_decision'],
  ['minor', null],
  [undefined, null],
])('reads the classification %s as %s', (given, classification) => {
  const reply = JSON.stringify({ verdict: 'BLOCKED', classification: given, findings: ['No header'] });
  expect(read(reply)).toMatchObject({ verdict: { classification, findings: ['No header'] } });
});

it('makes missing tests a serious item, and a bare item not', () => {
  expect(read(passing({ testImpact: 'missing', ugly: ['A long name'] }))).toMatchObject({
    verdict: {
      items: [
        { kind: 'BAD', text: 'The test impact is not met: One route test', serious: true },
        { kind: 'UGLY', text: 'A long name', serious: false },
      ],
    },
  });
});

it.each([[['None']], ['N/A'], [null], [['No open matters.', ' ']], [[{}]]])(
  'takes %j for nothing',
  (none) => {
    const reply = passing({ matters: none, findings: none, bad: none });
    expect(read(reply)).toMatchObject({ verdict: { matters: [], findings: [], items: [] } });
  },
);

it('keeps all that findings and items say, in whatever shape', () => {
  const findings = [{ file: 'a.ts', line: 3, issue: 'It rounds too early' }, 'None of the tests cover it'];
  const reply = JSON.stringify({
    verdict: 'BLOCKED',
    findings,
    bad: { description: 'It leaks', serious: 'yes' },
  });
  expect(read(reply)).toMatchObject({
    verdict: {
      findings: ['It rounds too early (file: a.ts, line: 3)', 'None of the tests cover it'],
      items: [{ text: 'It leaks', serious: true }],
    },
  });
});
