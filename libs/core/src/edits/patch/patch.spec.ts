import { createPatch } from 'diff';
import fc from 'fast-check';
import { BOM, toBytes, toByteText } from '../byte-text';
import { applyHunks } from './apply-hunks';
import { parsePatch } from './parse-patch';

const HEADER = '--- a/f\n+++ b/f\n';

function patched(file: string, patch: string): string {
  const hunks = parsePatch(toBytes(patch), 'f').flatMap((filePatch) => filePatch.hunks);
  return toByteText(applyHunks(toBytes(file), hunks));
}

describe('a patch', () => {
  it.each([
    [
      'in a code fence among prose',
      `Here:\n\`\`\`diff\n${HEADER}@@ -1,2 +1,2 @@\n a\n-b\n+x\n\`\`\`\n- Done`,
    ],
    ['with wrong counts and lines', `${HEADER}@@ -40,7 +40,1 @@\n a\n-b\n+x\n\n`],
    ['with no numbers and no header', '@@\n-b\n+x'],
    ['converted to CRLF', `${HEADER}@@ -2 +2 @@\n-b\n+x\n`.replaceAll('\n', '\r\n')],
    ['from a mail', `Subject: x\n---\n f | 2\n\n${HEADER}@@ -2 +2 @@\n-b\n+x\n-- \n2.39.5\n`],
  ])('applies %s', (_, patch) => {
    expect(patched('a\nb\nc\n', patch)).toBe('a\nx\nc\n');
  });

  it.each([
    ['CRLF endings', 'a\r\nb\r\n', 'x\r\nb\r\n'],
    ['a BOM', `${BOM}a\nb\n`, `${BOM}x\nb\n`],
    ['a missing final newline', 'a\nb', 'x\nb'],
    ['bytes that are not UTF-8', 'a\nb\n\xE9\n', 'x\nb\n\xE9\n'],
  ])('keeps %s that it does not mention', (_, file, expected) => {
    expect(patched(file, '@@ -1,2 +1,2 @@\n-a\n+x\n b\n')).toBe(expected);
  });

  it('trusts a line number only in a header whose counts are right', () => {
    expect(patched('a\nb\na\n', '@@ -3 +3 @@\n-a\n+x\n')).toBe('a\nb\nx\n');
    expect(() => patched('a\nb\na\n', '@@ -3,5 +3,5 @@\n-a\n+x\n')).toThrow('line 1 and line 3');
  });

  it.each([
    ['Sorry, I cannot.', 'holds no hunk'],
    ['@@\n-alpah\n+x\n', 'line 1: "alpha"'],
    ['@@\n+x\n', 'no context'],
    ['@@\n-alpha\nb\n+x\n', 'Line 3 of the patch'],
    ['@@\n-alpha\n+x\n@@\n-alpha\n+y\n', 'overlaps'],
    ['diff --git a/f b/f\nindex 1..2 100644\n', 'cut off'],
    ['diff --git a/f b/f\nindex 1..2 100644\nGIT binary patch\n', 'BASE64'],
    ['diff --git a/f b/f\nnew file mode 120000\n', 'symbolic link'],
  ])('is refused: %j', (patch, message) => {
    expect(() => patched('alpha\nb\n', patch)).toThrow(message);
  });

  it('turns any file into any other, when a diff tool wrote it', () => {
    const file = fc.string({
      unit: fc.constantFrom('a', 'b\n', '\n', 'c\r\n', '- ', '```\n'),
      maxLength: 25,
    });
    fc.assert(
      fc.property(file, file, fc.nat(3), (before, after, context) => {
        fc.pre(before !== after);
        expect(patched(before, createPatch('f', before, after, '', '', { context: context + 1 }))).toBe(
          after,
        );
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});
