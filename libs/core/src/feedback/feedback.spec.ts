import { followLine } from './follow-line';
import { followUpPrompt, reviewPrompt } from './prompts';

describe('followLine', () => {
  const hunks = [
    { oldStart: 2, lines: [' b', '+new', '+new', ' c'] },
    { oldStart: 6, lines: [' f', '-g', '-h', '+H', ' i'] },
    { oldStart: 12, lines: [' l', '-m', '\\ No newline at end of file', '+m'] },
  ];

  it.each([
    [1, 1],
    [2, 2],
    [3, 5],
    [5, 7],
    [7, null],
    [8, null],
    [9, 10],
    [11, 12],
    [13, null],
  ])('takes line %i to %s', (line, expected) => {
    expect(followLine(hunks, line)).toBe(expected);
  });
});

describe('followUpPrompt', () => {
  const last = { prompt: 'Add a flag', reply: null, failure: null, steering: ['Name it --all'] };

  it('gives the goal only to a new conversation', () => {
    expect(followUpPrompt('Export CSV', null, 'Go')).toContain('Export CSV');
    expect(followUpPrompt('Export CSV', { ...last, reply: 'Done', steering: [] }, 'Go')).toBe('Go');
  });

  it('repeats what a failed turn was asked and had not read', () => {
    expect(followUpPrompt('', { ...last, failure: { message: 'It crashed.' } }, 'Go')).toMatch(
      /It crashed\.[^]*> Add a flag[^]*Name it --all\n\nGo$/,
    );
  });

  it('drops what a stopped turn had not read', () => {
    expect(followUpPrompt('', last, 'Go')).not.toContain('--all');
  });
});

it('tells the agent which commented lines it will not find', () => {
  const comment = { path: 'a', line: 1, lineText: 'x', onRemovedLine: false, outdated: false, body: 'Why?' };
  const prompt = reviewPrompt(null, [
    comment,
    { ...comment, line: 2, outdated: true },
    { ...comment, line: 3, onRemovedLine: true },
  ]);
  expect(prompt.match(/^## .*/gm)).toEqual([
    '## a:1',
    '## a:2 (this line has changed since)',
    '## a:3 (a line that was removed)',
  ]);
});
