import { matchesAny } from '../config/project/globs';
import type { ChunkDefinition } from './definition';
import type { ChunkRecord } from './evidence';
import { unmetCriteria, type QaItem } from './verdict';

const LEFTOVER = /(?:\.(?:orig|rej|bak|tmp|swp|pid)|~|(?:^|\/)(?:nohup\.out|\.DS_Store))$/;

/** What closing a chunk rests on, besides the gate. */
export interface ClosingFacts extends ChunkRecord {
  definition: ChunkDefinition;
  /** The Bad and Ugly items that a person has ruled on. */
  decidedItems: readonly string[];
  /** Relative to the project. */
  addedFiles: readonly string[];
  /** A turn is under way or owed. An agent's processes end with its turn. */
  isBusy: boolean;
}

/** Files that tools leave behind, unless the chunk expects them. */
export function strayFiles({ definition, addedFiles }: ClosingFacts): string[] {
  const expected = [...definition.likelyFiles, ...definition.generatedFiles];
  return addedFiles.filter((path) => LEFTOVER.test(path) && !matchesAny(expected, path));
}

export function undecidedItems({ verdict, decidedItems }: ClosingFacts): QaItem[] {
  return (verdict?.items ?? []).filter(({ serious, text }) => serious && !decidedItems.includes(text));
}

/** What keeps a chunk from landing and being DONE. The gate adds the checks, on the same tree. */
export function missingEvidence(facts: ClosingFacts): string[] {
  const { notes, verdict, definition, isBusy } = facts;
  const isPassed =
    verdict?.verdict === 'PASS' &&
    verdict.matters.length === 0 &&
    unmetCriteria(verdict, definition.acceptance).length === 0;
  return [
    ...(isBusy ? ['A role still has a turn to finish.'] : []),
    ...(notes === null ? ['It has no notes on the work.'] : []),
    ...(isPassed ? [] : ['QA has not passed the present changes on every criterion.']),
    ...undecidedItems(facts).map(({ text }) => `No one has decided on: ${text}`),
    ...strayFiles(facts).map((path) => `${path} is a stray file.`),
  ];
}
