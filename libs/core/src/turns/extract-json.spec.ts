import { extractJson as extract } from './extract-json';

const extractJson = (reply: string) => extract(reply, ['summary', 'steps']);

const PLAN = { steps: [{ id: 'a', input: { content: '```js\n} ] </think> "x"\n```' } }] };
const TEXT = JSON.stringify(PLAN);

it.each([
  TEXT,
  `<think>{x} or {"steps": []}</think>\nHere it is.\n\`\`\`json\n${TEXT}\n\`\`\``,
  `So {x} it is.</think>${TEXT}`,
  `As in [1], I avoid {"a": 1} and \${name}. ${TEXT} Tell me what you think :-}`,
  `\`\`\`\n${TEXT}\n\`\`\`\nA step begins with {"id"`,
  `${TEXT.slice(0, -1)},}`,
  `It returns\n\`\`\`js\n{ total: 3 }\n\`\`\`\n${TEXT}`,
  `${TEXT}\n\`\`\`json\n${JSON.stringify({ name: 'x'.repeat(500) })}\n\`\`\``,
  `The line \`call({ id: 1,\` is cut. ${TEXT}`,
  `${TEXT}\n\`\`\`js\nconst a = { b: 1,\n\`\`\``,
  `{"plan": ${TEXT}}`,
  `[${TEXT}]`,
])('finds the plan in %j', (reply) => {
  expect(extractJson(reply)).toEqual({ ok: true, value: PLAN });
});

it('never completes a plan that was cut off, wherever that was', () => {
  for (let length = 1; length < TEXT.length; length++) {
    expect(extractJson(`Not {"steps": []} but:\n\`\`\`json\n${TEXT.slice(0, length)}`)).toEqual({
      ok: false,
      problem: expect.stringContaining('cut off'),
    });
  }
});

it.each([
  ['', 'is empty'],
  ['I cannot do that.', 'holds no JSON'],
  ['<think>Perhaps {"steps": []}', 'while thinking'],
  ['{"steps": [{"id": "a"}, ...]}', 'not valid'],
])('says what is wrong with %j', (reply, problem) => {
  expect(extractJson(reply)).toEqual({ ok: false, problem: expect.stringContaining(problem) });
});
