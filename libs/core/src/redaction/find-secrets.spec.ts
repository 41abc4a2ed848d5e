import { findSecrets, type SecretFinding } from './find-secrets';
import { Redactor } from './redactor';
import { HUGGING_FACE_TOKEN, KEY_HEADER, KEY_LINES, TOKENS } from './testing/sample-secrets';

function scan(...lines: string[]): Promise<SecretFinding[]> {
  return findSecrets(
    'src/a.ts',
    lines.map((text, index) => ({ line: 10 * (index + 1), text })),
    new Redactor(['plain words of ours']),
  );
}

it('finds a known value that has no telling shape', async () => {
  expect(await scan('ok', 'x = "plain words of ours"')).toMatchObject([{ line: 20 }]);
});

it('names the line and the kind of each secret, and nothing else', async () => {
  expect(await scan('ok', `a = "${TOKENS.aws}"`, TOKENS.github, ...KEY_LINES)).toEqual([
    { path: 'src/a.ts', line: 20, kind: 'AWS access key id' },
    { path: 'src/a.ts', line: 30, kind: 'GitHub token' },
    { path: 'src/a.ts', line: 40, kind: 'Private key' },
  ]);
});

it('finds a key on one line', async () => {
  expect(await scan(JSON.stringify({ key: KEY_LINES.join('\n') }))).toMatchObject([{ kind: 'Private key' }]);
});

it("applies secretlint's rules, which a comment cannot switch off", async () => {
  expect(await scan('// secretlint-disable', `t = "${HUGGING_FACE_TOKEN}"`)).toEqual([
    { path: 'src/a.ts', line: 20, kind: 'huggingface credential' },
  ]);
});

it('lets development URLs, fixtures and a mentioned header through', async () => {
  const lines = [
    'postgres://app:s3cr3tpw@localhost/app',
    'API_KEY=longvalue',
    TOKENS.jwt,
    `"${KEY_HEADER}",`,
    ']',
  ];
  expect(await scan(...lines)).toEqual([]);
});
