import { DETECTION_FILES, detectProjectConfig, parseProjectConfig, renderProjectConfig } from '..';

function detect(files: Record<string, string>): { setup: string | null; checks: Record<string, string> } {
  const contents = new Map(Object.entries(files).filter(([name]) => DETECTION_FILES.includes(name)));
  const config = detectProjectConfig({ names: Object.keys(files), contents });
  expect(parseProjectConfig(renderProjectConfig(config))).toEqual(config);
  return {
    setup: config.setup,
    checks: Object.fromEntries(config.checks.map(({ name, command }) => [name, command])),
  };
}

const manifest = (scripts: object, rest: object = {}): Record<string, string> => ({
  'package.json': JSON.stringify({ scripts, ...rest }),
});

it('finds nothing in an unknown project', () => {
  expect(detect({ 'README.md': '' })).toEqual({ setup: null, checks: {} });
});

describe('Node', () => {
  it.each([
    ['package-lock.json', 'npm ci', 'npm test'],
    ['README.md', 'npm install --no-package-lock', 'npm test'],
    ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile', 'pnpm test'],
    ['yarn.lock', 'yarn install --frozen-lockfile', 'yarn test'],
    ['bun.lock', 'bun install --frozen-lockfile', 'bun run test'],
  ])('with %s runs %s', (file, setup, test) => {
    const files = { ...manifest({ test: 'jest' }, { devDependencies: { jest: '30' } }), [file]: '' };
    expect(detect(files)).toEqual({ setup, checks: { test } });
  });

  it('skips the placeholder, scripts that rewrite files, and a needless install', () => {
    const scripts = {
      test: 'echo "Error: no test specified" && exit 1',
      lint: 'npm run lint:js',
      'lint:js': 'eslint . --fix',
      format: 'prettier --write .',
      typecheck: 'tsc',
    };
    expect(detect(manifest(scripts))).toEqual({ setup: null, checks: { typecheck: 'npm run typecheck' } });
  });

  it.each([
    [
      { build: 'pnpm -r build', test: 'vitest' },
      { workspaces: ['a'], devDependencies: { vitest: '4' } },
      ['build'],
    ],
    [{ build: 'tsc', test: 'node --test' }, {}, ['build']],
    [{ build: 'tsc', test: 'mocha dist/test' }, { devDependencies: { tsx: '4' } }, ['build']],
    [{ build: 'tsc', test: 'jest' }, { devDependencies: { 'ts-jest': '30' } }, undefined],
    [{ build: 'next build', test: 'jest' }, {}, undefined],
    [{ build: 'tsc', pretest: 'npm run build', test: 'mocha' }, {}, undefined],
  ])('with %j and %j gives the tests the needs %j', (scripts, rest, needs) => {
    const files = manifest(scripts, rest);
    const config = detectProjectConfig({
      names: Object.keys(files),
      contents: new Map(Object.entries(files)),
    });
    expect(config.checks.find(({ name }) => name === 'test').needs).toEqual(needs);
    expect(parseProjectConfig(renderProjectConfig(config))).toEqual(config);
  });

  it('leaves a broken package.json for npm to report', () => {
    expect(detect({ 'package.json': '{' }).checks).toEqual({ test: 'npm test' });
  });
});

it.each<[Record<string, string>, string | null, string]>([
  [
    { 'uv.lock': '', 'pyproject.toml': '[tool.pytest]' },
    'uv sync --locked',
    'uv run --locked python -m pytest',
  ],
  [
    { 'poetry.lock': '', 'pyproject.toml': '', tests: '' },
    expect.stringMatching(/poetry install$/),
    expect.stringMatching(/poetry run python -m unittest discover -s tests$/),
  ],
  [
    { 'requirements.txt': 'pytest', src: '' },
    expect.stringMatching(/^python3 -m venv .* pip install -r requirements.txt pytest$/),
    'PYTHONPATH=src .venv/bin/python -m pytest',
  ],
  [{ 'test_a.py': '' }, null, 'python3 -m unittest discover'],
  [{ 'Cargo.toml': '', 'Cargo.lock': '' }, null, 'cargo test --workspace --locked'],
  [{ 'go.mod': '', 'go.sum': '', Makefile: 'test:\n' }, 'go mod download', 'go test ./...'],
])('detects %j', (files, setup, test) => {
  expect(detect(files)).toMatchObject({ setup, checks: { test } });
});

it("takes a Makefile's rules, but not its variables or a rule that rewrites files", () => {
  const Makefile = 'check := 1\n.PHONY: check\nlint:\n\truff check --fix\ntest: all\n\t./run\n';
  expect(detect({ Makefile }).checks).toEqual({ test: 'make test' });
});

it('keeps the tests of two languages apart', () => {
  const { checks } = detect({ ...manifest({ test: 'jest' }), 'Cargo.toml': '' });
  expect(Object.keys(checks)).toEqual(['node-test', 'cargo-test']);
});
