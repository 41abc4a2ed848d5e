import { listOf, plural } from '../text';
import type { BranchPolicy, ForgeCheck, ForgeCheckState, MergeStyle } from './facts';

/** The name of the commit status that says a commit was checked and approved. */
export const STATUS_NAME = 'countersign';

export interface ShownCheck {
  name: string;
  state: ForgeCheckState;
  url: string | null;
  required: boolean;
}

/** How a pull request stands on its forge. */
export interface PullStanding {
  checks: ShownCheck[];
  approvedBy: string[];
  changesRequestedBy: string[];
  requiredApprovals: number;
}

export interface MergeFacts extends PullStanding {
  hold: string | null;
  /** The head is so new that a CI may have yet to announce its checks. */
  isFresh: boolean;
  canWrite: boolean;
  style: MergeStyle | null;
}

/** The forge's checks without ours, and with those that it requires and that have not reported yet. */
export function shownChecks(reported: readonly ForgeCheck[], required: readonly string[]): ShownCheck[] {
  const names = [STATUS_NAME, ...reported.map(({ name }) => name)];
  return [
    ...reported
      .filter(({ name }) => name !== STATUS_NAME)
      .map(({ name, state, url }) => ({
        name,
        state,
        // A CI chooses it, and a page makes it a link.
        url: url !== null && /^https?:\/\//i.test(url) ? url : null,
        required: required.some((pattern) => matches(pattern, name)),
      })),
    ...required
      .filter((pattern) => !names.some((name) => matches(pattern, name)))
      .map((name) => ({ name, state: 'PENDING' as const, url: null, required: true })),
  ];
}

/**
 * What must happen before a merge, each to follow "It waits for". A failure that the forge does not require is
 * not among them: it has stopped the landing once, and a person has landed again.
 */
export function mergeWaits(facts: MergeFacts): string[] {
  const { checks, approvedBy, changesRequestedBy, requiredApprovals, hold } = facts;
  const open = checks.filter(
    ({ state, required }) => state === 'PENDING' || (required && state === 'FAILED'),
  );
  const missing = requiredApprovals - approvedBy.length;
  const known = [
    open.length > 0 &&
      `the ${open.length > 1 ? 'checks' : 'check'} ${listOf(open.map(({ name }) => name))} to pass`,
    missing > 0 && plural(missing, approvedBy.length > 0 ? 'more approving review' : 'approving review'),
    changesRequestedBy.length > 0 && `a new review by ${listOf(changesRequestedBy)}, who requested changes`,
  ].filter((wait) => wait !== false);
  if (known.length > 0) return known;
  if (facts.isFresh && checks.length === 0) return ['any checks of the forge to start'];
  if (hold !== null) return [hold];
  if (!facts.canWrite) return ['a maintainer to merge it'];
  return facts.style === null
    ? ['a person to merge it, as no style that would keep its tree is allowed']
    : [];
}

/** `keepsCommits` is for a package. A rebase drops merge commits, and with them whatever they changed. */
export function chooseMergeStyle(
  { styles }: Pick<BranchPolicy, 'styles'>,
  { keepsCommits, isLinear }: { keepsCommits: boolean; isLinear: boolean },
): MergeStyle | null {
  const order: MergeStyle[] = keepsCommits ? ['merge', 'squash', 'rebase'] : ['squash', 'rebase', 'merge'];
  return order.find((style) => styles.includes(style) && (isLinear || style !== 'rebase')) ?? null;
}

/** Often just after something has happened, and ever less while nothing does. */
export function pollDelayMs(pollMs: number, quietMs: number): number {
  return Math.min(Math.max(quietMs / 10, pollMs / 5), pollMs * 6);
}

function matches(pattern: string, name: string): boolean {
  const literal = pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${literal.replace(/\*+/g, '.*').replaceAll('?', '.')}$`).test(name);
}
