import type { Finding } from './finding';
import { changedTestKey } from './test-scripts';
import { versionsOf, withoutLayout, type FileDiff, type Line, type Version } from './versions';

const PACKAGE_JSON = /(^|\/)package\.json$/;
const EVERYTHING = /[^]+/g;
/** Comments, and the lines that only say which version of a tool is used. */
const NO_SETTING = /^\s*(#|\/\/|\/\*|\*\s|\*\/|<!--|<version>|minversion\b|$)/;

/** Files by name, and the parts of each that decide which tests run and how. */
const SETTINGS: readonly (readonly [name: RegExp, parts: RegExp])[] = [
  [/^((jest|vitest|playwright|cypress|ava)\.(config|workspace)|karma\.conf|\.mocharc)\.\w+$/, EVERYTHING],
  [/^(\.?pytest\.(ini|toml)|nextest\.toml|junit-platform\.properties|testng\.xml)$/, EVERYTHING],
  [/^vite\.config\.\w+$/, /^([ \t]*)test: *\{(.*\},?$|[^]*?^\1\})/gm],
  [/^(pyproject\.toml|setup\.cfg|tox\.ini)$/, /^\[(tool[.:])?pytest\b.*(\n(?!\[).*)*/gm],
  [/^(pyproject\.toml|tox\.ini)$/, /^commands *=(?=.*(\n[ \t].*)*?\b(py\.?test|unittest)\b).*(\n[ \t].*)*/gm],
  [
    /^conftest\.py$/,
    /^(collect_ignore|def pytest_(ignore_collect|collection_modifyitems)).*(\n([ \t].*)?$)*/gm,
  ],
  [/^Cargo\.toml$/, /^(test|doctest|autotests|harness) *= *false/gm],
  [
    /^pom\.xml$/,
    /<artifactId>maven-(surefire|failsafe)-plugin[^]*?<\/plugin>|<(skipTests|skipITs|maven\.test\.[\w.]+)>.*/g,
  ],
  [
    /^build\.gradle(\.kts)?$/,
    /^([ \t]*)(test|tasks\.(test|\w+[(<]+['"]?[tT]est\b.*?)) *\{(.*\}$|[^]*?^\1\})|^test\.\w+.*/gm,
  ],
  [/^(GNUm|M|m)akefile$/, /^(tests?|check)([-_][\w-]+)? *:.*(\n\t.*)*/gm],
];

export function holdsTestConfig(path: string): boolean {
  return PACKAGE_JSON.test(path) || partsOf(path).length > 0;
}

export function changedTestConfig(change: FileDiff): Finding[] {
  const { path, oldPath } = change;
  if (!holdsTestConfig(path) && !holdsTestConfig(oldPath ?? path)) return [];
  const { before, after } = versionsOf(change);
  const found = (what: string, line: Line | undefined): Finding[] => [
    { code: 'TEST_CONFIG_CHANGED', message: `The change edits ${what}.`, path, line: line?.shownAt ?? null },
  ];
  if (PACKAGE_JSON.test(path)) {
    const key = changedTestKey(before.text, after.text);
    if (key === undefined) return [];
    const lines = [...after.lines, ...before.lines];
    const edited = lines.find(({ text, edit }) => edit && text.includes(`"${key}"`));
    const line = edited ?? lines.find(({ text }) => text.includes(`"${key}": {`));
    return found(`"${key}" in ${path}, which decides how tests run`, line);
  }
  const [old, now] = [settingsIn(before, oldPath ?? path), settingsIn(after, path)];
  const essence = (lines: Line[]): string => withoutLayout(lines.map(({ text }) => text).join(''));
  if (essence(old) === essence(now)) return [];
  return found(
    `the test settings in ${path}`,
    [...now, ...old].find(({ edit }) => edit),
  );
}

function partsOf(path: string): RegExp[] {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return SETTINGS.filter(([names]) => names.test(name)).map(([, parts]) => parts);
}

function settingsIn({ text, lines }: Version, path: string): Line[] {
  const parts = partsOf(path).flatMap((pattern) => [...text.matchAll(pattern)]);
  return lines.filter(
    (line) =>
      !NO_SETTING.test(line.text) &&
      parts.some(
        ({ 0: part, index }) => line.offset + line.text.length > index && line.offset < index + part.length,
      ),
  );
}
