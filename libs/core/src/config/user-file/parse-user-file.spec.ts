import { z } from 'zod';
import { decodeUserFile, decodeUserText } from './decode-user-file';
import { parseUserFile, parseUserValue } from './parse-user-file';

const schema = z.object({
  title: z.string().default('none'),
  maxAttempts: z.number().optional(),
  labels: z.record(z.string(), z.enum(['in_progress', 'done'])).optional(),
  changes: z
    .array(
      z.discriminatedUnion('type', [
        z.object({ type: z.literal('APPEND'), content: z.string() }),
        z.object({ type: z.literal('RENAME'), newPath: z.string() }),
      ]),
    )
    .optional(),
});
const parse = (text: string): unknown => parseUserFile('f.yml', text, schema);

const CLEAN =
  'title: 1.10\nmaxAttempts: 3\nlabels:\n  My_Key: in_progress\nchanges:\n  - type: RENAME\n    newPath: b\n';
const RESULT = {
  title: '1.10',
  maxAttempts: 3,
  labels: { My_Key: 'in_progress' },
  changes: [{ type: 'RENAME', newPath: 'b' }],
};

it.each([
  ['clean text', CLEAN],
  ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['tabs', CLEAN.replaceAll('  ', '\t')],
  ['other spellings of keys', CLEAN.replace('maxAttempts', 'MAX_ATTEMPTS').replace('newPath', 'new-path')],
  ['other spellings of values', CLEAN.replace('RENAME', 'rename').replace('in_progress', 'In Progress')],
  ['JSON', JSON.stringify(RESULT, null, '\t')],
  ['a comment with a no-break space and a misread letter', `# Mine:\u00A0caf\uFFFD\n${CLEAN}`],
])('reads %s', (_, text) => {
  expect(parse(text)).toEqual(RESULT);
});

it("keeps the lines of YAML's text that start like a comment in JSON", () => {
  expect(parse('title: |\n  // code\n')).toEqual({ title: '// code\n' });
});

it.each(['', '# nothing\n', 'title:\n'])('gives the defaults for %j', (text) => {
  expect(parse(text)).toEqual({ title: 'none' });
});

it.each([
  ['title: a\nmaxAtempts: 3', 'line 2: "maxAtempts" is not a known key. Did you mean "maxAttempts"?'],
  ['title: a\nMax_Attempts: many', 'line 2: "Max_Attempts" must be a number.'],
  ['title: a\ntitle: b', 'line 2: The key title appears twice.'],
  ['title: a\nTitle: b', 'line 2: "Title" repeats the key "title".'],
  ['labels:\n  a: don', 'line 2: "labels.a" is not a known value. Did you mean "done"?'],
  [
    'changes:\n  - type: apend\n    content: x',
    'line 2: "changes[0].type" is not a known value. Did you mean "APPEND"?',
  ],
  ['changes:\n  - type: append', 'line 2: "changes[0].content" is missing.'],
  ['labels:\n  __proto__: done', 'line 2: "labels.__proto__" cannot be a name.'],
  ['\ntitle: *.md', 'line 2: YAML gives a leading * a meaning.'],
  ['\ntitle: ! grep x', 'line 2: YAML gives a leading ! a meaning.'],
  ['\ntitle: "open\n', 'line 2: Missing closing'],
  ['title: a\n---\ntitle: b', 'line 2: A second document'],
  [CLEAN.replaceAll('  ', '\u00A0\u00A0'), 'line 4: This line has a no-break space.'],
  ['title: a\nmaxAttempts:\u00A03', 'line 2: This line has a no-break space.'],
  ['```yaml\n' + CLEAN + '```\n', 'line 1: This line is a code fence'],
  ['{\n  // Mine\n  "title": "a"\n}', 'line 2: JSON has no comments'],
  [decodeUserFile(Buffer.from('\ntitle: é', 'latin1')), 'line 2: The file is not UTF-8'],
  [decodeUserFile(Buffer.from('title: a', 'utf16le')), 'line 1: The file is not UTF-8'],
  ['- a', 'line 1: The content must be a set'],
])('refuses %j', (text, message) => {
  expect(() => parse(text)).toThrow(
    expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(`f.yml, ${message}`) }),
  );
});

it('treats parsed JSON alike', () => {
  expect(parseUserValue('The plan', { Max_Attempts: 2 }, schema)).toEqual({ title: 'none', maxAttempts: 2 });
  expect(() => parseUserValue('The plan', { titel: 'a' }, schema)).toThrow(
    'The plan: "titel" is not a known key.',
  );
});

it.each([
  ['UTF-8', Buffer.from('\uFEFFa: é')],
  ['UTF-16LE', Buffer.from('\uFEFFa: é', 'utf16le')],
  ['UTF-16BE', Buffer.from('\uFEFFa: é', 'utf16le').swap16()],
])('decodes %s', (_, bytes) => {
  expect(decodeUserFile(bytes)).toBe('a: é');
});

it('names the line of a text that was saved in another encoding', () => {
  expect(() => decodeUserText('a.md', Buffer.from('a\ncafé', 'latin1'))).toThrow(
    'a.md, line 2: The file is not UTF-8',
  );
});
