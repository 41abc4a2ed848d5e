import { briefing, instructionFilesFor } from './briefing';

const brief = (files) => briefing({ folder: '', files, checks: [], system: 'Linux', sandbox: '' });

it("takes the files above, in and below a project's folder, the most general first", () => {
  const paths = [
    'pay/AGENTS.md',
    'web/ui/GEMINI.md',
    'web/AGENTS.md',
    'website/AGENTS.md',
    '.claude/CLAUDE.md',
    'NOT_AGENTS.md',
  ];
  expect(instructionFilesFor('web', paths)).toEqual([
    { path: '.claude/CLAUDE.md', folder: '' },
    { path: 'web/AGENTS.md', folder: 'web' },
    { path: 'web/ui/GEMINI.md', folder: 'web/ui' },
  ]);
});

it('gives one text once, and names a file that has no room', () => {
  const text = brief([
    { path: 'AGENTS.md', folder: '', text: 'Use tabs.\n' },
    { path: 'CLAUDE.md', folder: '', text: 'Use tabs.' },
    { path: 'big/AGENTS.md', folder: 'big', text: 'word '.repeat(20_000) },
    { path: 'ui/AGENTS.md', folder: 'ui', text: 'No inline styles.' },
  ]);
  expect(text.match(/Use tabs/g)).toHaveLength(1);
  expect(text).toMatch(/files in ui\/\s+No inline styles.*before you work in its folder:\n- big\/AGENTS.md/s);
  expect(text.length).toBeLessThan(1000);
});
