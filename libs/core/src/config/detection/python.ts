import type { ProjectFiles, Toolchain } from './toolchain';

const REQUIREMENTS = [
  'requirements.txt',
  'requirements-dev.txt',
  'requirements_dev.txt',
  'requirements-test.txt',
  'dev-requirements.txt',
  'test-requirements.txt',
];
export const PYTHON_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', ...REQUIREMENTS];

const TEST_FOLDERS = ['tests', 'test'];
const TEST_GROUPS = ['test', 'tests', 'testing', 'dev'];
/** Before Python 3.13, a virtual environment does not ignore itself. */
const CREATE_VENV = `python3 -m venv .venv && echo '*' > .venv/.gitignore`;

interface Environment {
  setup: string | null;
  python: string;
}

export function detectPython(files: ProjectFiles): Toolchain | undefined {
  const { names, contents } = files;
  const hasTestModule = names.some((name) => /^test.*\.py$/.test(name));
  if (!hasTestModule && !PYTHON_FILES.some((name) => names.includes(name))) return undefined;

  const usesPytest =
    names.includes('pytest.ini') ||
    names.includes('conftest.py') ||
    PYTHON_FILES.some((name) => /\bpytest\b/.test(contents.get(name) ?? ''));
  const { setup, python } = environmentOf(files, usesPytest);
  const folder = TEST_FOLDERS.find((name) => names.includes(name));
  const checks: Record<string, string> = {};
  if (usesPytest) checks['test'] = `${python} -m pytest`;
  else if (folder) checks['test'] = `${python} -m unittest discover -s ${folder}`;
  else if (hasTestModule) checks['test'] = `${python} -m unittest discover`;
  return { name: 'python', setup, checks };
}

function environmentOf(files: ProjectFiles, usesPytest: boolean): Environment {
  const { names, contents } = files;
  const pyproject = contents.get('pyproject.toml') ?? '';
  if (names.includes('uv.lock')) {
    const extras = testGroups(pyproject, 'project.optional-dependencies').map((name) => ` --extra ${name}`);
    const groups = testGroups(pyproject, 'dependency-groups').map((name) => ` --group ${name}`);
    const options = ['--locked', ...extras, ...groups].join('');
    return { setup: `uv sync ${options}`, python: `uv run ${options} python` };
  }
  // An installed copy of the project would be the one from setup's time, so the sources come first.
  const sources = names.includes('src') ? 'PYTHONPATH=src ' : '';
  if (names.includes('poetry.lock') || /^\[tool\.poetry[\].]/m.test(pyproject)) {
    const poetry = 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry';
    const unlock = names.includes('poetry.lock') ? '' : ' && rm -f poetry.lock';
    return { setup: `${poetry} install${unlock}`, python: `${sources}${poetry} run python` };
  }
  const packages = [...pipArguments(files), ...(usesPytest ? ['pytest'] : [])];
  if (packages.length === 0) return { setup: null, python: `${sources}python3` };
  return {
    setup: `${CREATE_VENV} && .venv/bin/python -m pip install ${packages.join(' ')}`,
    python: `${sources}.venv/bin/python`,
  };
}

function pipArguments({ contents }: ProjectFiles): string[] {
  const pyproject = contents.get('pyproject.toml') ?? '';
  const lists = REQUIREMENTS.filter((name) => /^[ \t]*[^\s#]/m.test(contents.get(name) ?? ''));
  const extras = testGroups(pyproject, 'project.optional-dependencies');
  const declaresDependencies =
    /^dependencies\s*=\s*\[\s*[^\s\]]/m.test(pyproject) ||
    ['setup.py', 'setup.cfg'].some((name) => contents.get(name)?.includes('install_requires'));
  const project = extras.length > 0 ? [`-e '.[${extras.join(',')}]'`] : declaresDependencies ? ['-e .'] : [];
  return [...lists.map((name) => `-r ${name}`), ...project];
}

/** The keys of a table in pyproject.toml that usually list what tests need. */
function testGroups(pyproject: string, table: string): string[] {
  const body = pyproject.split(/^(?=\[)/m).find((part) => part.startsWith(`[${table}]`)) ?? '';
  return TEST_GROUPS.filter((name) => new RegExp(String.raw`^"?${name}"?\s*=`, 'm').test(body));
}
