import fc from 'fast-check';
import { Redactor } from './redactor';
import { REDACTION_MASK as MASK } from './spans';
import { KEY_FOOTER, KEY_HEADER, KEY_LINES, TELEGRAM_SECRET, TOKENS } from './testing/sample-secrets';

const KNOWN = 'correct horse/battery';
const redactor = new Redactor([KNOWN, 'short', '']);

const IN_CONTEXT: [string, string][] = [
  [`pw ${KNOWN}.`, `pw ${MASK}.`],
  [`?p=${encodeURIComponent(KNOWN)}`, `?p=${MASK}`],
  ['postgres://app:p@ss@db:5432/app', `postgres://app:${MASK}@db:5432/app`],
  ['Authorization: Bearer abcdefghij', `Authorization: Bearer ${MASK}`],
  ['API_KEY=longvalue next', `API_KEY=${MASK} next`],
  ['{"clientSecret": "8fK2m9Qx71LpZ0"}', `{"clientSecret": "${MASK}"}`],
  [`/bot123456789:${TELEGRAM_SECRET}/getMe`, `/bot123456789:${MASK}/getMe`],
  [`\u001b[32m${TOKENS.github}\u001b[0m`, `\u001b[32m${MASK}\u001b[0m`],
  [`${KEY_LINES.join('\r\n')}\r\ndone`, [KEY_HEADER, MASK, MASK, MASK, KEY_FOOTER, 'done'].join('\r\n')],
  [JSON.stringify(KEY_LINES.join('\n')), `"${KEY_HEADER}${MASK}${KEY_FOOTER}"`],
];

const HARMLESS = [
  'short',
  'const token = parseToken(input);',
  'apiKey: process.env.API_KEY_2,',
  'password: base64EncodedPassword,',
  'GITHUB_TOKEN=${{ secrets.GITHUB_TOKEN }}',
  'API_KEY=$OTHER_API_KEY',
  'MAX_TOKENS=100000000',
  'http://localhost:3000/@scope/name',
  'task-scheduler-configuration-with-a-long-name',
  'npm_config_registry and Bearer authentication',
  'commit 4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  `const header = '${KEY_HEADER}';\nreturn\n`,
];

describe('redact', () => {
  it.each(Object.entries(TOKENS))('masks a %s token', (_, token) => {
    expect(redactor.redact(`use "${token}" now`)).toBe(`use "${MASK}" now`);
  });

  it.each(IN_CONTEXT)('masks only the secret, and only once (%#)', (text, expected) => {
    expect(redactor.redact(text)).toBe(expected);
    expect(redactor.redact(expected)).toBe(expected);
  });

  it.each(HARMLESS)('leaves harmless text alone (%#)', (text) => {
    expect(redactor.redact(text)).toBe(text);
  });

  it('masks overlapping values as one, without changing the redactor that it extends', () => {
    expect(redactor.withSecrets(['battery staple']).redact(`${KNOWN} staple`)).toBe(MASK);
    expect(redactor.redact('battery staple')).toBe('battery staple');
  });

  it.each(['a', 'sk-', 'eyJ', '1', '://a:', 'token=', ' '])('gets through a 1 MB line of %j', (unit) => {
    const line = unit.repeat(1_000_000 / unit.length);
    expect(redactor.redact(`${line} ${TOKENS.aws}`).endsWith(` ${MASK}`)).toBe(true);
  });

  it('redacts the keys and values of JSON, and keeps other values', () => {
    const at = new Date(0);
    expect(redactor.redactJson({ [KNOWN]: [TOKENS.npm, 1, null], at, token: '8fK2m9Qx71LpZ0' })).toEqual({
      [MASK]: [MASK, 1, null],
      at,
      token: MASK,
    });
  });
});

describe('stream', () => {
  it.each(['a line\n', '50%\r', 'working...', 'running tests', '....'])('releases %j at once', (text) => {
    expect(redactor.stream().write(text)).toBe(text);
  });

  it('holds back the start of a token until it is decided', () => {
    const stream = redactor.stream();
    expect(stream.write(`got ${TOKENS.github.slice(0, 9)}`)).toBe('got ');
    expect(stream.write(`${TOKENS.github.slice(9)} gh`)).toBe(`${MASK} `);
    expect(stream.end()).toBe('gh');
  });

  it('masks each line of a known value that spans lines', () => {
    const stream = new Redactor(['first line\nsecond line']).stream();
    expect(stream.write('first line\n') + stream.write('second line\n')).toBe(`${MASK}\n${MASK}\n`);
  });

  it('does not hold an endless token', () => {
    expect(redactor.stream().write(`cs_${'a'.repeat(100_000)}`)).toBe(MASK);
  });

  it('gives what redact gives, however the text is split', () => {
    const piece = fc.constantFrom(...Object.values(TOKENS), ...IN_CONTEXT.map(([text]) => text), ...HARMLESS);
    const text = fc.array(fc.tuple(piece, fc.constantFrom(' ', '\n', '\r')), { maxLength: 5 });
    const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
    const property = fc.property(text, sizes, (pieces, writeSizes) => {
      const whole = pieces.flat().join('');
      const stream = redactor.stream();
      let output = '';
      for (let start = 0, turn = 0; start < whole.length; turn++) {
        const end = start + (writeSizes[turn % writeSizes.length] ?? 1);
        output += stream.write(whole.slice(start, end));
        start = end;
      }
      expect(output + stream.end()).toBe(redactor.redact(whole));
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });
});
