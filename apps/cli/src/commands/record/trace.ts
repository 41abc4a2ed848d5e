import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { type CommitSummary, History, peekEnvelope, ReceiptNotes, Repository } from '@countersign/workspace';

export interface TracedLine {
  /** From the repository's root. */
  path: string;
  line: number;
  text: string;
  originalPath: string;
  /** Null while the line is not committed. */
  commit: CommitSummary | null;
}

/** Reads the working copy, so that the line is the one in the user's editor. */
export async function traceLine(location: string, repo: string | undefined): Promise<TracedLine> {
  // A column, as editors and compilers add one, is ignored.
  const [, file, digits] = /^(.+?):([1-9]\d*)(?::\d+)?$/.exec(location) ?? [];
  if (file === undefined) {
    throw new CountersignError(
      'BAD_INPUT',
      `"${location}" names no line. Write FILE:LINE, such as src/cart.ts:42.`,
    );
  }
  const absolute = path.resolve(repo ?? '.', file);
  if (!existsSync(absolute))
    throw new CountersignError('BAD_INPUT', `There is no file ${absolute}. Check the path.`);
  const real = realpathSync(absolute);
  const { repository, subdirectory } = await Repository.discover(path.dirname(real));
  const [inRepository, line] = [path.posix.join(subdirectory, path.basename(real)), Number(digits)];

  const history = History.ofRepository(repository.root);
  const [blamed] = await history.blame(inRepository, { line });
  if (!blamed) throw new CountersignError('BAD_INPUT', `${file} has no line ${line}. Name one that it has.`);
  const [commit = null] = await history.commits(blamed.commit === null ? [] : [blamed.commit]);
  // A squash on a forge may drop the trailer, and then the receipt names the session.
  if (commit?.sessionId === null) {
    const envelope = await new ReceiptNotes(repository.root).read(commit.id);
    commit.sessionId = peekEnvelope(envelope ?? '')?.predicate.sessionId ?? null;
  }
  return { ...blamed, path: inRepository, line, commit };
}
