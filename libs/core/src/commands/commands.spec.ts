import { spawnSync } from 'node:child_process';
import { diagnose, isListed, refreshedSignIn, stoppingAtFirstFailure } from '.';

describe('a script of several lines', () => {
  const run = (script: string) =>
    spawnSync('/bin/sh', ['-c', stoppingAtFirstFailure(script)], { encoding: 'utf8' });

  it.each([
    'false\necho on',
    'false && true\necho on',
    'false && true # why\necho on',
    'false &&\n  true\necho on',
    'for a in 1; do\n  false && true\ndone\necho on',
  ])('stops at its first failure: %j', (script) => {
    expect(run(script)).toMatchObject({ status: 1, stdout: '' });
  });

  it.each([
    'false; echo on',
    '[ -e nothing ] && exit 3\necho on',
    'false || true\necho on',
    'set +e\nfalse && true\necho on',
    'if false && true; then\n  exit 3\nfi\necho on',
    'case a in\n  a) true && echo on ;;\nesac',
    'true && true &\nwait\necho on',
    'cat <<END | grep -c "b$" >/dev/null\na && b\nEND\necho on',
  ])('goes on where nothing failed: %j', (script) => {
    expect(run(script)).toMatchObject({ status: 0, stdout: 'on\n' });
  });
});

it.each([
  ['api.shop.test', 443, true],
  ['API.shop.test.', 80, true],
  ['api.shop.test', 22, false],
  ['shop.test', 443, false],
  ['evilshop.test', 443, false],
  ['db.test', 5432, true],
  ['db.test', 443, false],
])('%s:%d is listed: %s', (host, port, expected) => {
  expect(isListed(['*.shop.test', 'db.test:5432'], host, port)).toBe(expected);
});

it.each([
  ['uv sync', 127, 'sh: 1: uv: not found', 'uv'],
  ['npm test', 127, 'bash: line 1: cargo: command not found', 'cargo'],
  ['./run', 127, "/usr/bin/env: 'python3': No such file or directory", 'python3'],
  ['npm test', 127, 'sh: 1: jest: not found', null],
  ['./check.sh', 127, 'sh: 1: ./check.sh: not found', null],
  ['npm test', 1, 'sh: 1: uv: not found', null],
  ['npm test', 127, 'sh: 1: npm: not found', null],
])('%s, ending with %d and "%s", lacks of the machine: %s', (script, exitCode, output, expected) => {
  const machine = { withheld: [], hasOwnLoopback: true, isInstalled: (name: string) => name === 'npm' };
  expect(diagnose({ script, exitCode, output, ...machine }).missingProgram).toBe(expected);
});

it("takes only tokens from an agent's sign-in", () => {
  const original = '{ "a": { "type": "oauth", "refresh": "1", "expires": 1 } }';
  const copy =
    '{ "a": { "type": "wellknown", "refresh": "2", "expires": 2 }, "https://b": { "token": "x" } }';
  expect(JSON.parse(refreshedSignIn(original, copy))).toEqual({
    a: { type: 'oauth', refresh: '2', expires: 2 },
  });
  expect([refreshedSignIn(original, original), refreshedSignIn(original, '{')]).toEqual([null, null]);
});
