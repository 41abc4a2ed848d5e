interface Tool {
  /** Its settings count only when a check calls it by one of these names. Without them they always count. */
  programs?: readonly string[];
  /** The names of files that hold nothing but its settings. */
  files?: RegExp;
  /** Its keys in package.json. */
  keys?: readonly string[];
  /** Its sections in pyproject.toml, setup.cfg, tox.ini and Cargo.toml. */
  sections?: RegExp;
}

/** A check that calls one of these may run any tool. */
const WRAPPERS = [
  'nx',
  'turbo',
  'lerna',
  'tox',
  'nox',
  'pre-commit',
  'just',
  '--workspaces',
  '-ws',
  '--recursive',
];

const TOOLS: readonly Tool[] = [
  {
    files:
      /^((jest|vitest|playwright|cypress|ava)(\.[\w-]+)?\.(config|workspace)|karma\.conf|\.mocharc|jasmine|node\.config)\.\w+$|^(mocha\.opts|\.taprc)$/,
    keys: ['jest', 'mocha', 'ava', 'tap', 'vitest'],
  },
  {
    files: /^(\.?pytest\.(ini|toml)|(site|user)customize\.py|.*\.pth|_?pytest\.py|unittest\.py)$/,
    sections: /^(tool[.:])?pytest\b|entry.points\W+pytest11/,
  },
  { files: /^(nextest\.toml|junit-platform\.properties|testng\.xml|maven\.config|go\.work)$/ },
  { programs: ['npm', 'npx', 'pnpm', 'yarn'], files: /^(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs)$/ },
  { programs: ['nyc', 'c8'], files: /^(\.(nyc|c8)rc(\.\w+)?|nyc\.config\.\w+)$/, keys: ['nyc', 'c8'] },
  { programs: ['jest'], files: /^(\.babelrc(\.\w+)?|babel\.config\.\w+|\.swcrc)$/, keys: ['babel'] },
  {
    programs: ['eslint', 'next', 'ng'],
    files: /^(\.eslintrc(\.\w+)?|eslint\.config\.\w+|\.eslintignore)$/,
    keys: ['eslintConfig', 'eslintIgnore'],
  },
  {
    programs: ['prettier'],
    files: /^(\.prettier(rc(\.\w+)?|ignore)|prettier\.config\.\w+)$/,
    keys: ['prettier'],
  },
  { programs: ['tsc', 'vue-tsc', 'tsgo', 'ts-scripts'], files: /^[tj]sconfig(\.[\w.-]+)?\.json$/ },
  { programs: ['biome'], files: /^biome\.jsonc?$/ },
  { programs: ['oxlint'], files: /^\.oxlintrc\.json$/ },
  {
    programs: ['stylelint'],
    files: /^(\.stylelint\w+(\.\w+)?|stylelint\.config\.\w+)$/,
    keys: ['stylelint'],
  },
  { programs: ['xo', 'standard'], files: /^xo\.config\.\w+$/, keys: ['xo', 'standard'] },
  { programs: ['knip'], files: /^\.?knip(\.config)?\.\w+$/, keys: ['knip'] },
  { programs: ['nx', 'turbo'], files: /^(nx|turbo|project)\.json$/, keys: ['nx'] },
  { programs: ['ruff'], files: /^\.?ruff\.toml$/, sections: /^tool\.ruff\b/ },
  { programs: ['flake8'], files: /^\.flake8$/, sections: /^flake8\b/ },
  { programs: ['pylint'], files: /^\.?pylintrc$/, sections: /^(tool\.)?pylint\b/ },
  { programs: ['mypy'], files: /^\.?mypy\.ini$/, sections: /^(tool\.)?mypy\b/ },
  {
    programs: ['pyright', 'basedpyright'],
    files: /^pyrightconfig\.json$/,
    sections: /^tool\.(based)?pyright\b/,
  },
  { programs: ['black', 'isort'], files: /^\.isort\.cfg$/, sections: /^(tool[.:])?(black|isort)\b/ },
  {
    programs: ['coverage', '--cov', '--cov-fail-under'],
    files: /^\.coveragerc$/,
    sections: /^(tool\.)?coverage\b/,
  },
  { programs: ['tox', 'nox'], files: /^noxfile\.py$/, sections: /^(tool\.)?(tox|testenv)\b/ },
  { programs: ['just'], files: /^\.?[jJ]ustfile$/ },
  { programs: ['pre-commit'], files: /^\.pre-commit-config\.yaml$/ },
  { programs: ['golangci-lint', 'staticcheck'], files: /^(\.golangci\.\w+|staticcheck\.conf)$/ },
  { programs: ['clippy', 'fmt'], files: /^\.?(clippy|rustfmt)\.toml$/, sections: /^(workspace\.)?lints\b/ },
  { programs: ['shellcheck'], files: /^\.shellcheckrc$/ },
];

/** Files that hold much else, and the parts of each that decide how checks run. */
export const EXCERPTS: readonly (readonly [path: RegExp, parts: RegExp])[] = [
  [/(^|\/)vite\.config\.\w+$/, /^([ \t]*)test: *\{(.*\},?$|[^]*?^\1\})/gm],
  [/(^|\/)conftest\.py$/, /^(collect_ignore|pytest_plugins|(@.*\n)*def pytest_\w+).*(\n([ \t].*)?$)*/gm],
  [/_test\.go$/, /^func TestMain\([^]*?^\}/gm],
  [/(^|\/)go\.mod$/, /^.*=>.*/gm],
  [/(^|\/)Cargo\.toml$/, /^(test|doctest|autotests|harness) *= *false/gm],
  [/(^|\/)\.cargo\/config(\.toml)?$/, /[^]+/g],
  [
    /(^|\/)pom\.xml$/,
    /<artifactId>maven-(surefire|failsafe|checkstyle)-plugin[^]*?<\/plugin>|<(skipTests|skipITs|maven\.test\.[\w.]+|testSourceDirectory)>.*/g,
  ],
  [
    /(^|\/)build\.gradle(\.kts)?$/,
    /^([ \t]*)(test|tasks\.(test|\w+[(<]+['"]?[tT]est\b.*?)) *\{(.*\}$|[^]*?^\1\})|^test\.\w+.*/gm,
  ],
];

export function toolsCalledBy(words: ReadonlySet<string>): readonly Tool[] {
  const callsAny = (names: readonly string[]): boolean => names.some((name) => words.has(name));
  return callsAny(WRAPPERS) ? TOOLS : TOOLS.filter(({ programs }) => !programs || callsAny(programs));
}
