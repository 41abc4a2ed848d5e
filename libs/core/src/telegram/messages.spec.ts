import fc from 'fast-check';
import { readChatAnswer, telegramMessages } from './messages';

const shown = (html) =>
  html
    .replace(/<\/?b>/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');

it('splits any text into messages that fit, are escaped and lose nothing', () => {
  const text = fc.array(
    fc.constantFrom('a_b', '<x>', '&amp;', '😀', 'line\n', 'y'.repeat(700), '😀'.repeat(900)),
    { minLength: 1, maxLength: 30 },
  );
  fc.assert(
    fc.property(text, (pieces) => {
      const body = `${pieces.join('')}.`;
      const messages = telegramMessages('<Heading>', body);
      expect(messages.map(shown).join('')).toBe(`<Heading>\n${body}`);
      expect(
        messages.filter(
          (html) => shown(html).length > 4096 || !html.isWellFormed() || /<(?!\/?b>)/.test(html),
        ),
      ).toEqual([]);
    }),
    { seed: 7, numRuns: 200 },
  );
});

it.each([
  ['approve', 'approve', null],
  ['Approve: only prose', 'approve', 'only prose'],
  ['reject\nUse CSV: it is simpler', 'reject', 'Use CSV: it is simpler'],
  ['Format: CSV', 'Format: CSV', null],
])('reads the reply %j', (text, answer, comment) => {
  expect(readChatAnswer(text, ['approve', 'reject'])).toEqual({ answer, comment });
});
