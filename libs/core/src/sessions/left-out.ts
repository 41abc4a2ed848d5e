import { listOf } from '../text';
import type { Flag } from './evidence';

/** Something that was done in a workspace, and that its checkpoint does not hold. */
export interface LeftOut {
  kind: LeftOutKind;
  /** For GIT_REF and GIT_TAG, the ref. */
  path: string;
  /** The filter's name, or git's reason. Never a file's content. */
  detail?: string;
}

interface Meaning {
  /** BLOCKS: the checkpoint is wrong without it. FLAGS: someone probably meant it to land. NOTES: git leaves it too. */
  weight: 'BLOCKS' | 'FLAGS' | 'NOTES';
  message: (path: string, detail: string) => string;
  nextAction?: (path: string, detail: string) => string;
}

const KINDS = {
  FILTER_MISSING: {
    weight: 'BLOCKS',
    message: (path, filter) =>
      `${path} goes through the filter ${filter}, which is not set up on this machine, so it was not stored.`,
    nextAction: (_, filter) =>
      `${setUp(filter)} in your repository, or for a project that is a URL, set the filter in git's global configuration on each machine. Then check again.`,
  },
  FILTER_FAILED: {
    weight: 'BLOCKS',
    message: (path, filter) => `The filter ${filter} failed on ${path}, so it was not stored.`,
    nextAction: () =>
      'See why by adding such a file in your own checkout. Mend that, as by installing the program or its key, then check again.',
  },
  REFUSED: {
    weight: 'BLOCKS',
    message: (path, reason) => `Git refuses to add ${path}: ${reason}.`,
    nextAction: () => 'Save it with the line endings and the encoding that its attributes ask for.',
  },
  SUBMODULE_EDITED: {
    weight: 'BLOCKS',
    message: (path, files) =>
      `The submodule ${path} has edits that cannot land with this repository: ${files}.`,
    nextAction: (path) =>
      `Undo them. Or commit and push them in the submodule's own repository, and leave ${path} at that commit.`,
  },
  SUBMODULE_UNPUBLISHED: {
    weight: 'BLOCKS',
    message: (path) =>
      `The submodule ${path} is at a commit that its remote is not known to have, so no one else could check it out.`,
    nextAction: (path) =>
      `Push that commit, or check out a published one in ${path}. A new submodule must be a whole clone, not a shallow one.`,
  },
  NESTED_REPOSITORY: {
    weight: 'FLAGS',
    message: (path) =>
      `${path} is a repository of its own. Its files land as plain files, and its commits do not. To keep those, use \`git submodule add\`.`,
  },
  GIT_REF: {
    weight: 'FLAGS',
    message: (ref) =>
      `${ref === 'refs/stash' ? 'The stash' : `The branch ${ref.replace('refs/heads/', '')}`} in the workspace holds work that will not land. Only its files do.`,
  },
  STAGED_ONLY: {
    weight: 'FLAGS',
    message: (path, what) =>
      `${what} ${path} is only staged in the workspace, and will not land. Make that change on disk too.`,
  },
  STAGED_EDIT: { weight: 'NOTES', message: (path) => `An edit to ${path} is staged, but is not on disk.` },
  GIT_TAG: {
    weight: 'NOTES',
    message: (ref) => `The tag ${ref.replace('refs/tags/', '')} stays in the workspace.`,
  },
  IGNORED: { weight: 'NOTES', message: (path) => `${path} is ignored, copied in or empty.` },
  MORE: { weight: 'NOTES', message: (_, count) => `${count} more stay in the workspace.` },
} as const satisfies Record<string, Meaning>;

export type LeftOutKind = keyof typeof KINDS;

function setUp(filter: string): string {
  if (filter === 'lfs') return 'Run `git lfs install`';
  if (filter.startsWith('git-crypt')) return 'Run `git-crypt unlock`';
  return `Set it up, or if it need not run, run \`git config filter.${filter}.clean cat\``;
}

export function describeLeftOut(
  all: readonly LeftOut[],
  weight: Meaning['weight'],
): { path: string; message: string; nextAction: string }[] {
  return all.flatMap(({ kind, path, detail = '' }) => {
    const meaning: Meaning = KINDS[kind];
    if (meaning.weight !== weight) return [];
    return {
      path,
      message: meaning.message(path, detail),
      nextAction: meaning.nextAction?.(path, detail) ?? '',
    };
  });
}

/** One line for someone who is about to approve. None when nothing stays behind. */
export function leftBehindLines(all: readonly LeftOut[]): string[] {
  const paths = describeLeftOut(all, 'NOTES').flatMap(({ path }) => path || []);
  return paths.length === 0 ? [] : [`Stays in the workspace, and will not land: ${listOf(paths)}.`];
}

/** For the timeline: what weighs most. */
export function leftOutSummary(all: readonly LeftOut[]): string {
  const [first] = [...describeLeftOut(all, 'BLOCKS'), ...describeLeftOut(all, 'FLAGS')];
  return first?.message ?? leftBehindLines(all)[0] ?? 'Nothing is left out of the checkpoint any more.';
}

export function leftOutFlags(all: readonly LeftOut[]): Flag[] {
  return describeLeftOut(all, 'FLAGS').map(({ path, message }) => ({
    code: 'WILL_NOT_LAND',
    message,
    path,
    line: null,
  }));
}
