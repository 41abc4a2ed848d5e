import { acceptAttachments, textOfAttachment } from './attachments';

const bytes = (text: string, length = text.length) => Buffer.from(text.padEnd(length, 'x'), 'latin1');
const accept = (...files) => acceptAttachments(files, (text) => text.replace('secret', '***'));

it('goes by content, keeps only the name of a path, and cleans text', () => {
  const [image, pdf, text] = accept(
    { name: '../../shot.jpg', content: bytes('\x89PNG') },
    { name: 'C:\\spec', content: bytes('%PDF-1.7') },
    { name: 'log.txt', content: Buffer.from('\uFEFFa secret', 'utf16le') },
  );
  expect([image, pdf]).toMatchObject([
    { name: 'shot.jpg', mediaType: 'image/png' },
    { name: 'spec', mediaType: 'application/pdf' },
  ]);
  expect(textOfAttachment(text)).toBe('a ***');
});

it.each([
  ['is empty', [bytes('')]],
  ['ZIP archive', [bytes('PK\x03\x04')]],
  ['over the limit', [bytes('\x89PNG', 6 * 1024 ** 2)]],
  ['over the limit', [bytes('text', 300_000)]],
  ['too many', Array(11).fill(bytes('a'))],
])('refuses with "%s"', (cause, contents) => {
  expect(() => accept(...contents.map((content) => ({ name: 'a', content })))).toThrow(cause);
});
