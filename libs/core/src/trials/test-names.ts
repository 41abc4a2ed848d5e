import type { TestName } from '../integrity/test-edits';
import { NAME_SEPARATOR } from '../test-reports/test-report';
import { listOf, truncate } from '../text';

const PLACEHOLDER = /\$\{.*\}|%[sdifjop#]|\$[\w.]+/s;

/** Whether a runner's name for a test can stem from a declaration, perhaps as one of its cases. */
export function isNamedBy(reported: string, declared: TestName | null): boolean {
  if (!declared) return false;
  const { name, suites } = declared;
  const holds = (title: string): boolean =>
    reported.includes(title) ||
    (/[$%]/.test(title) && title.split(PLACEHOLDER).every((part) => reported.includes(part.trim())));
  if (!holds(name) || !suites.every(holds)) return false;
  if (PLACEHOLDER.test(name)) return name.split(PLACEHOLDER).join('').trim() !== '';
  const start = reported.lastIndexOf(name);
  const standsAt = (index: number): boolean =>
    /^$|[ :.]/.test(reported.charAt(index - 1)) && /^$|^[[(/]|^ ›/.test(reported.slice(index + name.length));
  return standsAt(start) || standsAt(reported.indexOf(name));
}

/** Without its suites, module or package. */
export function leafOf(reported: string): string {
  return reported.split(NAME_SEPARATOR).at(-1) ?? '';
}

export function quoteTests(tests: readonly { name: string }[], most = 3): string {
  return listOf(
    tests.map(({ name }) => `"${truncate(name, 150)}"`),
    most,
  );
}

/** The tests that have no namesake left among the others. Each of those accounts for one. */
export function surplus<Test extends { name: string }>(
  tests: readonly Test[],
  others: readonly { name: string }[],
  keyOf: (name: string) => string = String,
): Test[] {
  const left = new Map<string, number>();
  for (const { name } of others) left.set(keyOf(name), (left.get(keyOf(name)) ?? 0) + 1);
  return tests.filter(({ name }) => {
    const count = left.get(keyOf(name)) ?? 0;
    left.set(keyOf(name), count - 1);
    return count <= 0;
  });
}
