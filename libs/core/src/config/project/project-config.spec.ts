import { isSetupInput, matchesAny, parseProjectConfig, renderProjectConfig, requiredChecks } from '..';

const config = parseProjectConfig(`
setup: sh ./scripts/setup.sh && make deps
setupInputs: [prisma/**]
copy: [.env]
checks:
  lint: npm run lint
  test: { run: npm test, timeout: 1h 1s }
  End_To_End: true
profiles:
  docs: { paths: ["**/*.md"], checks: [lint] }
  images: { paths: [img/], checks: [] }
  fixes: { types: [fix], checks: [test] }
tests: ["test/**"]
protected: [".github/**"]
actions:
  migrate: { run: npm run migrate, approval: Always }
services:
  web: { run: npm run dev, ready: "http://127.0.0.1:\${PORT}/" }
`);

describe('countersign.yml', () => {
  it('normalises checks', () => {
    expect(config.checks).toEqual([
      { name: 'lint', command: 'npm run lint', timeoutMs: 1_800_000 },
      { name: 'test', command: 'npm test', timeoutMs: 3_601_000 },
      { name: 'End_To_End', command: 'true', timeoutMs: 1_800_000 },
    ]);
  });

  it('reads a pasted no-break space in a command as a space', () => {
    expect(parseProjectConfig('setup: npm\u00A0ci').setup).toBe('npm ci');
  });

  it.each([config, parseProjectConfig('')])('parses back from its rendering (%#)', (original) => {
    expect(parseProjectConfig(renderProjectConfig(original))).toEqual(original);
  });

  it.each([
    ['services:\n  web: { run: a, ready: "http://127.0.0.1:3000/" }', 'must begin with'],
    ['copy: [/etc/hosts]', 'must be relative'],
    ['copy: [a/../../b]', 'must stay inside'],
    ['copy: [.git/config]', 'must not be in .git'],
    ['checks:\n  test:', 'line 2: "checks.test" is missing'],
    ['checks:\n  test: " "', 'line 2: "checks.test" is empty'],
    ['checks:\n  test: [a]', 'line 2: "checks.test" must be text or a set'],
    ['checks:\n  test:\n    run: a\n    timeout: 10', 'line 4: "checks.test.timeout" must be a duration'],
    ['checks:\n  test: { run: a, timout: 1m }', 'Did you mean "timeout"?'],
    ['protected: [“a/**”]', 'curly quotes'],
    ['profiles:\n  a: { checks: [] }', 'applies to nothing'],
    ['checks: { lint: a }\nprofiles:\n  a: { types: [x], checks: [lnt] }', /line 3: .*Did you mean "lint"/],
  ])('refuses %j', (text, message) => {
    expect(() => parseProjectConfig(text)).toThrow(message);
  });
});

it.each([
  [['.github/notes.md'], undefined, ['lint']],
  [['img/a.png'], undefined, []],
  [['a.md'], 'Fix', ['lint', 'test']],
  [['a.md', 'a.ts'], undefined, ['lint', 'test', 'End_To_End']],
  [['a.ts'], 'fix', ['lint', 'test', 'End_To_End']],
  [['../a.md'], undefined, ['lint', 'test', 'End_To_End']],
  [[], undefined, ['lint', 'test', 'End_To_End']],
])('a change of %j with type %s needs %j', (changedPaths, changeType, names) => {
  expect(requiredChecks(config, { changedPaths, changeType }).map(({ name }) => name)).toEqual(names);
});

it.each([
  [[], 'a', false],
  [['docs'], 'docs/a/b.md', true],
  [['/docs/*'], 'docs/a.md', true],
  [['docs/*'], 'docs/a/b.md', false],
  [['docs/**'], 'docs/a\nb.md', true],
  [['docs/**', '!docs/api/**'], 'docs/api/a.md', false],
  [['docs/**', '!docs/api/**'], 'src/a.ts', false],
])('%j on %j gives %s', (globs, path, expected) => {
  expect(matchesAny(globs, path)).toBe(expected);
});

it('knows the inputs of setup', () => {
  const inputs = [
    'package-lock.json',
    'a/b/.npmrc',
    '../../yarn.lock',
    'requirements-dev.txt',
    '.yarn/patches/a.patch',
    'prisma/a',
    'scripts/setup.sh',
    'Makefile',
  ];
  const others = ['src/a.ts', 'scripts/other.sh', 'README.md'];
  expect([...inputs, ...others].filter((path) => isSetupInput(config, path))).toEqual(inputs);
});

it.each([
  ['checks: { a: { run: x, needs: [b] }, b: { run: x, needs: [a] } }', 'leads back to "a"'],
  ['checks: { a: { run: x, needs: [biuld] }, build: x }', 'Did you mean "build"'],
  ['checks: { a: { run: x, services: [db] } }', 'not under "services"'],
  ['network: { allow: ["https://a.test/x"] }', 'no scheme or path'],
  ['network: { allow: [localhost] }', 'needs a port'],
  ['env: { T: { from: COUNTERSIGN_TOKEN } }', "Countersign's own"],
])('refuses %s', (text, message) => {
  expect(() => parseProjectConfig(text)).toThrow(message);
});
