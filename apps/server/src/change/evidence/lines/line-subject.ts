import {
  changedUnits,
  isCode,
  isNamedBy,
  isPackaging,
  isScanned,
  languageOf,
  type Mark,
  type TestEdit,
  type Unit,
} from '@countersign/core';
import { digest } from '../../../platform/digest';
import type { Diff } from '../../diffs/diffs.service';
import { versionsOf } from '../file-texts';
import type { Survey } from '../survey';
import { syntax } from '../syntax';
import { contentOf } from '../trials.service';

const MOST_FILES = 300;

/** The changed code of one part of a change, in the pieces that are tried. */
export class LineSubject {
  private constructor(
    readonly units: readonly Unit[],
    /** The new text of each file, by path. */
    readonly texts: ReadonlyMap<string, string>,
    private readonly tests: { edits: readonly TestEdit[]; files: string; helpers: string },
    private readonly tree: string,
  ) {}

  static async read(
    diff: Diff,
    { behaviour, oldTests }: Survey,
    edits: readonly TestEdit[],
  ): Promise<LineSubject> {
    const { store, fromTree, toTree } = diff;
    const isOwnCode = (path: string): boolean => (languageOf(path) ? isScanned(path) : isCode(path));
    const paths = new Set(
      behaviour
        .filter(({ projectPath }) => isOwnCode(projectPath) && !isPackaging(projectPath))
        .map(({ path }) => path),
    );
    const files = diff.files
      .filter(({ path, newMode }) => paths.has(path) && newMode?.startsWith('10'))
      .slice(0, MOST_FILES);
    const patches = await store.hunks(fromTree, toTree, files, 0);
    const units: Unit[][] = [];
    const texts = new Map<string, string>();
    for (const [index, file] of files.entries()) {
      const { hunks = [], truncated = true } = patches[index] ?? {};
      if (truncated) continue;
      const { before, after } = await versionsOf(store, file);
      texts.set(file.path, after ?? '');
      units.push(
        await changedUnits(syntax, { path: file.path, before: before ?? '', after: after ?? '', hunks }),
      );
    }
    const helpers = oldTests.paths.filter((path) => !edits.some((edit) => edit.path === path));
    const inline = edits.filter(({ isWritten }) => isWritten).map(({ after }) => after?.essence ?? null);
    const tests = {
      edits,
      files: digest(...contentOf(oldTests.paths, diff), ...inline),
      helpers: digest(...contentOf(helpers, diff)),
    };
    return new LineSubject(units.flat(), texts, tests, toTree);
  }

  /** What the change writes in tests. */
  get testText(): string {
    return this.tests.edits
      .flatMap(({ isWritten, after }) => (isWritten && after ? [after.name, after.essence] : []))
      .join('\n');
  }

  keyOf({ path, identity }: Unit): string {
    return digest(path, identity);
  }

  /**
   * What was noticed stays so while the tests that noticed it do. What was not stays so until a test changes,
   * or its function gains or loses a caller. What was not tried gets another chance after any edit.
   */
  groundsOf({ functionName }: Unit, { status, tests }: Mark): string {
    if (status === 'NOTICED') {
      const own = this.tests.edits.filter(({ before, after }) =>
        tests.some((name) => isNamedBy(name, after ?? before)),
      );
      const changed = own.filter(({ isWritten, after }) => isWritten || !after);
      return digest(this.tests.helpers, ...changed.map(({ after }) => after?.essence ?? null));
    }
    if (status !== 'UNNOTICED') return this.tree;
    const mentions =
      functionName &&
      [...this.texts.values()].reduce((sum, text) => sum + text.split(functionName).length - 1, 0);
    return digest(this.tests.files, mentions);
  }
}
