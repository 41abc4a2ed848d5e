import { chooseToolchain, planSetup, toolWishes } from '.';

function plan(setup: string, files: Record<string, object | string> = {}, scripted: string[] = []) {
  const texts = Object.entries({ 'package.json': {}, ...files }).map(([path, content]): [string, string] => [
    path,
    typeof content === 'string' ? content : JSON.stringify(content),
  ]);
  const found = planSetup(setup, new Map(texts));
  return found && [found.install, found.finish(scripted)];
}

const NPM_AGAIN = 'npm install --no-save --no-audit --no-fund --prefer-offline';
const PREPARES = { scripts: { prepare: 'tsc' } };

it.each<[string, Record<string, object | string>, (string | null)[]]>([
  ['npm ci', { 'fixture/package.json': PREPARES }, ['npm ci', null]],
  ['npm ci', { 'package.json': PREPARES }, ['npm ci', NPM_AGAIN]],
  [
    'npm ci',
    { 'package.json': { workspaces: ['a'] }, 'a/package.json': { bin: 'a.js' } },
    ['npm ci', NPM_AGAIN],
  ],
  ['npm ci && npm run build', {}, ['npm ci', 'npm run build']],
  [
    'pnpm i\nmake || true',
    { 'pnpm-workspace.yaml': '', 'a/package.json': PREPARES },
    ['pnpm i', 'pnpm i\nmake || true'],
  ],
  [
    'uv sync --locked --extra dev',
    {},
    ['uv sync --locked --extra dev --no-install-workspace', 'uv sync --locked --extra dev'],
  ],
  [
    'python3 -m venv v && v/bin/pip install -r requirements/dev.txt',
    {},
    ['python3 -m venv v && v/bin/pip install -r requirements/dev.txt', null],
  ],
  ['pip install .', {}, ['true', 'pip install .']],
  [
    "pip install -e '.[test]' ruff",
    { 'pyproject.toml': '[project]\ndependencies = ["a>=1"]\noptional-dependencies.test = ["b"]' },
    ["pip install ruff 'a>=1' 'b'", "pip install -e '.[test]' ruff"],
  ],
  ['go mod download && go generate', { 'go.mod': '' }, ['go mod download', 'go generate']],
])('splits %j with %j', (setup, files, expected) => {
  expect(plan(setup, files)).toEqual(expected);
});

it("runs a dependency's script again with the source", () => {
  expect(plan('npm ci', {}, ['@prisma/client', '$(evil)'])).toEqual(['npm ci', 'npm rebuild @prisma/client']);
});

it.each<[string, Record<string, object | string>]>([
  ['./generate && npm ci', {}],
  ['npm ci || npm install', {}],
  ['npm ci; make', {}],
  ['npm install left-pad', {}],
  ['pnpm install', { 'package.json': { dependencies: { own: 'file:own' } } }],
  ['pip install -r requirements.txt', { 'requirements.txt': '-e .\n' }],
  ['pip install -r requirements.txt', { 'requirements.txt': '--find-links wheels\nshop\n' }],
  ['pip install -f wheels shop', {}],
  ['pip install ./plugin', {}],
  ['pip install libs/plugin', {}],
])('shares nothing of %j with %j', (setup, files) => {
  expect(plan(setup, files)).toBeNull();
});

it.each([
  ['.nvmrc', 'v22.1.0\n', 'node 22.1.0'],
  ['.nvmrc', 'lts/iron', 'node 20'],
  ['.nvmrc', 'lts/*', ''],
  ['.tool-versions', 'nodejs 22.1.0\npython 3.12.1 3.11.0\n', 'node 22.1.0,python 3.12.1'],
  ['mise.toml', '[tools]\nnode = "22"\ngo = "latest"', 'node 22'],
  ['package.json', '{ "engines": { "node": ">=18" } }', 'node >=18'],
  ['pyproject.toml', 'requires-python = ">=3.9,<4"', 'python >=3.9 <4'],
])('reads the wishes of %s: %j', (file, text, expected) => {
  expect(
    toolWishes([[file, text]])
      .map(({ tool, range }) => `${tool} ${range}`)
      .join(),
  ).toBe(expected);
});

it.each([
  ['>=18', '20.1.0', false],
  ['22', '22.9.0', false],
  ['22.1.0', '22.9.0', false],
  ['21', '22.9.0', true],
  ['26', null, true],
])('for Node %s takes %s', (range, folder, lacks) => {
  const installed = ['20.1.0', '24.0.0', '22.9.0'].map((version) => ({ version, folder: version }));
  expect(chooseToolchain({ tool: 'node', range, file: '.nvmrc' }, installed)).toEqual({
    folder,
    lack: lacks ? expect.stringContaining(`.nvmrc asks for Node ${range}`) : null,
  });
});
