import type { Source, SourceChange, TestCase } from './source';
import type { TestPair } from './test-pairs';
import { withoutLayout } from './versions';

const EXIT = /\b(?:catch|except|suppress|recover)\b|\breturn\b(?= *(?:[;}]|$))/gm;

/** A test as its file declares it. A name may hold placeholders, such as `%s` or `${size}`. */
export interface TestName {
  name: string;
  suites: readonly string[];
}

/** What a change does to one test of the files that it touches. */
export interface TestEdit {
  before: (TestName & { isFalsifiable: boolean }) | null;
  after: (TestName & { essence: string }) | null;
  /** It is new, or differs in more than its name, comments and layout. */
  isWritten: boolean;
  /** It gained a way to end well without its assertions, such as a catch or a return. */
  gainedExit: boolean;
  path: string;
  /** Of its first edit, or else of its start. */
  line: number | null;
}

export function testEdits(files: readonly SourceChange[], pairs: readonly TestPair[]): TestEdit[] {
  const paired = new Set(pairs.map(({ now }) => now?.test));
  const kept = pairs.map(({ old, now }): TestEdit => ({
    before: { ...nameOf(old.test), isFalsifiable: old.test.isFalsifiable },
    after: now ? { ...nameOf(now.test), essence: essenceOf(now.test) } : null,
    isWritten: now !== undefined && essenceOf(now.test) !== essenceOf(old.test),
    gainedExit: now !== undefined && exitsIn(now.file.after, now.test) > exitsIn(old.file.before, old.test),
    path: (now ?? old).file.path,
    line: now ? firstEditIn(now.file, now.test) : old.test.line.shownAt,
  }));
  const added = files.flatMap(({ path, after }) =>
    after.tests
      .filter((test) => !paired.has(test))
      .map((test) => ({
        before: null,
        after: { ...nameOf(test), essence: essenceOf(test) },
        isWritten: true,
        gainedExit: false,
        path,
        line: test.line.shownAt,
      })),
  );
  return [...kept, ...added];
}

function nameOf({ name, suites }: TestCase): TestName {
  return { name, suites };
}

function essenceOf({ text, name }: TestCase): string {
  return withoutLayout(text.replace(name, ''));
}

function exitsIn({ code }: Source, { start, end }: TestCase): number {
  return code.slice(start, end).match(EXIT)?.length ?? 0;
}

function firstEditIn({ after }: SourceChange, { start, end, line }: TestCase): number | null {
  return (after.version.lines.find(({ offset, edit }) => edit && offset >= start && offset < end) ?? line)
    .shownAt;
}
