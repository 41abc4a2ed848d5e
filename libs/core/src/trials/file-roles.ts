import { isCode } from '../line-evidence';
import { languageOf } from '../syntax';

const PROSE =
  /\.(md|mdx|rst|adoc)$|(^|\/)(readme|change(s|log)|history|news|licen[cs]e|authors|contributors)(\.txt)?$|^\.github\//i;
const PACKAGING =
  /(^|\/)(\.[^/]+|package(-lock)?\.json|[\w-]+\.lock|pnpm-lock\.yaml|setup\.(py|cfg)|pyproject\.toml|tox\.ini|MANIFEST\.in|go\.(mod|sum)|Cargo\.toml|[\w-]*requirements[\w-]*\.txt|docs?\/.*)$/;
const EXPECTED =
  /(?<![a-z])(expect(ed|ations)?|fixtures?|goldens?|snapshots?|baselines?|vectors|test(s|ing|cases)?)(?![a-z])/i;
const HELPER = /help|util|support|assert|check|setup|mock|match|harness|verif|compar|equal|same|cases/i;
const ASSERTS = /\bassert|\bexpect\(/;
const TEST_CODE = [
  /(require\(|from )['"](node:test|vitest|mocha|@jest\/globals|ava|tape)['"]/,
  /^(describe|it|test|suite)\(\s*['"`]/m,
  /^(import|from) (pytest|unittest)\b|^def test_\w+\(.*\n+\s+assert /m,
  /\btesting\.TB?\b/,
];

/** No test runs it or depends on it. */
export function isProse(projectPath: string): boolean {
  return PROSE.test(projectPath) && !isCode(projectPath);
}

/** A change to it alone is nothing that a test would be written for. */
export function isPackaging(projectPath: string): boolean {
  return PACKAGING.test(projectPath);
}

/** Whether a file is a test by what it says, wherever it lies. */
export function readsLikeTest(text: string): boolean {
  return TEST_CODE.some((sign) => sign.test(text));
}

/** Whether a file outside the tests' folders belongs to them, provided that only tests name it. */
export function mayServeTests(projectPath: string, text: string): boolean {
  if (isProse(projectPath) || isPackaging(projectPath)) return false;
  return (
    !isCode(projectPath) || EXPECTED.test(projectPath) || (HELPER.test(projectPath) && ASSERTS.test(text))
  );
}

/** How other files would name it, as POSIX patterns: by itself, or else by each folder that may be read whole. */
export function mentionsOf(projectPath: string): string[] {
  const [name = '', ...folders] = projectPath.split('/').reverse();
  const stem = name.replace(/\.\w+$/, '');
  const own = /\.(json|[cm]?[jt]sx?)$/.test(name)
    ? `${wordPattern(name)}|/${escaped(stem)}(\\.js)?['"]`
    : wordPattern(languageOf(name) ? stem : name);
  return [own, ...(isCode(name) ? [] : folders.map((folder) => `['"/]${escaped(folder)}['"/]`))];
}

export function wordPattern(word: string): string {
  return `(^|[^[:alnum:]_])${escaped(word)}([^[:alnum:]_]|$)`;
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[{|]/g, '\\$&').replaceAll('\n', '.');
}
