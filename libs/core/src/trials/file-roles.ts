import { isCode } from '../line-evidence';
import { languageOf } from '../syntax';

const PROSE =
  /\.(md|mdx|rst|adoc)$|(^|\/)(readme|change(s|log)|history|news|licen[cs]e|authors|contributors)(\.txt)?$|^\.github\//i;
const PACKAGING =
  /(^|\/)(\.[^/]+|package(-lock)?\.json|[\w-]+\.lock|pnpm-lock\.yaml|setup\.(py|cfg)|pyproject\.toml|tox\.ini|MANIFEST\.in|go\.(mod|sum)|Cargo\.toml|[\w-]*requirements[\w-]*\.txt|docs?\/.*)$/;
const EXPECTED = /expect|fixture|golden|snapshot|baseline|cases|vectors|test/i;
const HELPER = /help|util|support|assert|check|setup|mock|match|harness/i;
const IMPORTS_RUNNER = /(require\(|from )['"](node:test|vitest|mocha|@jest\/globals|ava|tape)['"]/;
const ASSERTS = /\bassert|\bexpect\(|\btesting\.T\b/;

/** No test runs it or depends on it. */
export function isProse(projectPath: string): boolean {
  return PROSE.test(projectPath) && !isCode(projectPath);
}

/** A change to it alone is nothing that a test would be written for. */
export function isPackaging(projectPath: string): boolean {
  return PACKAGING.test(projectPath);
}

/** Whether a file is a test by what it says, wherever it lies. */
export function importsTestRunner(text: string): boolean {
  return IMPORTS_RUNNER.test(text);
}

/** Whether a file outside the tests' folders belongs to them, provided that only tests name it. */
export function mayServeTests(projectPath: string, text: string): boolean {
  if (isProse(projectPath) || isPackaging(projectPath)) return false;
  return (
    !isCode(projectPath) || EXPECTED.test(projectPath) || (HELPER.test(projectPath) && ASSERTS.test(text))
  );
}

/** How another file would name it: data with its extension, and a module without. */
export function mentionOf(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return languageOf(path) || name.endsWith('.json') ? name.replace(/\.\w+$/, '') : name;
}
