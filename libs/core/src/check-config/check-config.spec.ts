import { changedCheckConfig, mayHoldConfig, reachOf, withConfigOf } from '.';

const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more }, null, 2);
const SCRIPTS = { lint: 'eslint . && npm run types', types: 'tsc', test: 'sh tools/run.sh', docs: 'typedoc' };
const MAKEFILE = 'FLAGS = -q\n\nall: unit\n\nunit:\n\tpytest $(FLAGS)\n\ndocs:\n\tsphinx\n';
const BASE = {
  'package.json': manifest(SCRIPTS),
  'tools/run.sh': 'node -r ./tools/env.js node_modules/.bin/jest',
  'tools/env.js': 'a();',
  'src/a.js': 'a();',
  'tools/lint.js': "require('./rules'); require('../src/a');",
  'tools/rules.js': 'a();',
  'config/start.js': 'a();',
  'web/package.json': manifest({ lint: 'npm run style', style: 'eslint' }),
  Makefile: MAKEFILE,
  'pyproject.toml': '[project]\nname = "a"\n[tool.ruff]\nselect = ["E"]\n[tool.pytest.ini_options]\na = 1\n',
  'jest.config.js': 'export default { setupFiles: ["<rootDir>/config/start.js"] }',
  'pom.xml': '<artifactId>maven-surefire-plugin</artifactId>\n<version>1</version>\n</plugin>',
};
const NPM = 'npm run lint && npm test';

async function isFlagged(command, path, after) {
  const reach = await reachOf(command, async (file) => BASE[file] ?? null);
  const change = { path, projectPath: path, before: BASE[path] ?? null, after };
  return mayHoldConfig(path, reach) && changedCheckConfig(change, reach).length > 0;
}

it.each([
  [NPM, 'package.json', manifest({ ...SCRIPTS, lint: 'true' })],
  [NPM, 'package.json', manifest({ ...SCRIPTS, types: 'tsc || true' })],
  [NPM, 'package.json', manifest({ ...SCRIPTS, prelint: 'rm -r src' })],
  [NPM, 'package.json', manifest({ ...SCRIPTS, postinstall: 'patch' })],
  [NPM, 'package.json', manifest(SCRIPTS, { eslintIgnore: ['src'] })],
  [NPM, 'package.json', manifest(SCRIPTS, { devDependencies: { jest: 'file:./fake' } })],
  [NPM, 'tools/run.sh', 'exit 0'],
  [NPM, 'tools/env.js', 'process.exit(0);'],
  [NPM, 'src/.eslintrc.json', '{ "root": true }'],
  [NPM, 'tsconfig.json', '{ "files": [] }'],
  [NPM, '.npmrc', 'script-shell=/bin/true'],
  [NPM, 'jest.config.js', null],
  [NPM, 'node_modules/assert/index.js', 'a();'],
  [NPM, 'config/start.js', 'b();'],
  [NPM, 'web/package.json', manifest({ lint: 'npm run style', style: 'true' })],
  [NPM, 'package.json', manifest(SCRIPTS, { dependencies: { eslint: 'file:./fake' } })],
  ['cd tools && node lint.js', 'tools/rules.js', 'b();'],
  ['python3 -m flake8', 'flake8.py', 'pass'],
  ['make', 'Makefile', MAKEFILE.replace('\tpytest', '\t-pytest')],
  ['make', 'Makefile', MAKEFILE.replace('-q', '--co')],
  ['make unit', 'Makefile', `${MAKEFILE}.IGNORE:\n`],
  ['ruff check', 'pyproject.toml', BASE['pyproject.toml'].replace('"E"', '')],
  ['pytest', 'pyproject.toml', `${BASE['pyproject.toml']}addopts = "-k easy"`],
  ['pytest', 'tests/conftest.py', 'def pytest_runtest_makereport():\n    pass'],
  ['go test', 'a_test.go', 'func TestMain(m *testing.M) {\n}'],
  ['go test', 'go.mod', 'replace a => ./fake'],
  ['mvn test', 'pom.xml', BASE['pom.xml'].replace('</plugin>', '<excludes/>\n</plugin>')],
  ['gradle test', 'build.gradle', "test {\n  exclude 'Hard'\n}"],
])('flags, for %s, an edit to %s', async (...edit) => {
  expect(await isFlagged(...edit)).toBe(true);
});

it.each([
  [NPM, 'package.json', manifest({ ...SCRIPTS, docs: 'true' }, { devDependencies: { jest: '2' } })],
  [NPM, 'jest.config.js', "// Why.\nexport default { setupFiles: ['<rootDir>/config/start.js'] };"],
  ['node tools/lint.js', 'src/a.js', 'b();'],
  [NPM, '.prettierrc', '{ "semi": false }'],
  ['node --check src/a.js && grep -c a src/a.js', 'src/a.js', 'b();'],
  ['make', 'Makefile', MAKEFILE.replace('sphinx', 'mkdocs')],
  ['pytest', 'pyproject.toml', BASE['pyproject.toml'].replace('"E"', '').replace('"a"', '"b"')],
  ['pytest', 'tests/conftest.py', '@pytest.fixture\ndef cart():\n    return []'],
  ['mvn test', 'pom.xml', BASE['pom.xml'].replace('>1<', '>2<')],
])('passes over, for %s, an edit to %s', async (...edit) => {
  expect(await isFlagged(...edit)).toBe(false);
});

it("puts back a manifest's scripts, and keeps its new dependencies", async () => {
  const after = manifest({ test: 'true' }, { jest: { bail: 1 }, dependencies: { a: '1' } });
  const change = { path: 'package.json', projectPath: 'package.json', before: BASE['package.json'], after };
  const restored = withConfigOf(change, await reachOf('jest', async () => null));
  expect(JSON.parse(restored)).toEqual({ scripts: SCRIPTS, dependencies: { a: '1' } });
});
