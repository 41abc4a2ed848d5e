import { MEMORY_FILE_FORMATS, parseMemoryFile, renderMemoryFile } from './memory-file';

const texts = (name, content) => parseMemoryFile(name, content, 'PROJECT').map((row) => row.statement.text);

it.each([
  ['a.json', '[{"text": "one"}, "two"]'],
  ['a.json', '\uFEFF{"memories": [\r\n\t{"Text": "one"},\r\n\t{"text": "two"},\r\n]}'],
  ['a.json', '{"text": "one"}\n{"text": "two"}\n'],
  ['a.jsonl', '{"text": "one"}\r\n\r\n"two"'],
  [
    'a.md',
    '---\ntags:\n- no\n---\n# Facts\n\nProse.\n\n* one\n\n```\n- no\n```\n---\n<!--\n- no\n-->\n1. [x] two\n',
  ],
  ['a.json', '// By hand\n["one", "two"]'],
  ['a.md', '\u001b[32m- one\u001b[0m\n- two'],
  ['Standard input', '```json\n["one", "two"]\n```'],
  ['Standard input', '•\u00A0one\n•\ttwo'],
])('reads %s: %j', (name, content) => {
  expect(texts(name, content)).toEqual(['one', 'two']);
});

it('keeps with a bullet what continues it', () => {
  expect(texts('a.md', '- Before a release\n  run:\n  - lint\n  - test\n- Next')).toEqual([
    'Before a release run:\n- lint\n- test',
    'Next',
  ]);
});

it('reads fields in any spelling that has one meaning', () => {
  const row =
    '{"text": "a", "scope": "user", "confidence": "0.5", "valid_until": "2030-01-31", "domain": null}';
  expect(parseMemoryFile('a.jsonl', row, 'PROJECT')[0].statement).toEqual({
    text: 'a',
    scope: 'USER',
    source: 'IMPORTED',
    confidence: 0.5,
    validUntil: new Date('2030-01-31T00:00:00Z'),
  });
});

it.each([
  ['a.jsonl', '"one"\n\n{"text": "two"', /a.jsonl, line 3/],
  ['a.json', '["one", {"txet": "two"}]', /a.json, row 2.*"text"/],
  ['a.json', '[\n"one",\n{"text": "two"\n', /a.json, line 3/],
  ['a.json', '[{"text": "a", "validUntil": "01/02/2030"}]', /row 1.*2030-01-31/],
  ['a.json', '[{"text": "a", "validUntil": "2030-02-30"}]', /row 1.*2030-01-31/],
  ['a.json', '["one", null]', /row 2/],
  ['a.md', 'Only prose.', /holds no memories/],
])('names what is wrong in %s: %j', (name, content, message) => {
  expect(() => texts(name, content)).toThrow(message);
});

it.each(MEMORY_FILE_FORMATS)('reads the %s that it writes', (format) => {
  const memories = [
    { id: 'a', text: 'Say "hi" <b>', relatedIds: ['b', 'elsewhere'] },
    { id: 'b', text: 'Steps:\n- one\n- two', relatedIds: [] },
  ];
  const rows = parseMemoryFile('export', renderMemoryFile(memories, format), 'PROJECT');
  expect(rows.map((row) => row.statement.text)).toEqual(memories.map(({ text }) => text));
  expect(rows[0].statement.relatedIds).toEqual(format === 'MARKDOWN' ? undefined : ['b']);
});

it('forgives a trailing comma in JSON Lines, and leaves one in a text alone', () => {
  const rows = parseMemoryFile('facts.jsonl', '{"text": "One", }\n{"text": "Two, }"},\n', 'PROJECT');
  expect(rows.map(({ statement }) => statement.text)).toEqual(['One', 'Two, }']);
});
