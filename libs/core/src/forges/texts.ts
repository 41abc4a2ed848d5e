import { BLOCKER_KINDS, type BlockerCode } from '../sessions/blocker-kinds';
import { shortId } from '../sessions/commit-message';
import type { Evidence } from '../sessions/evidence';
import { FLAG_KINDS } from '../sessions/flag-kinds';
import { statusInWords } from '../sessions/transitions';
import { listOf, plural, truncate } from '../text';
import type { ForgeComment } from './facts';

const LISTED = 50;
const LONGEST_ITEM = 300;

/** It has names, paths and verdicts, and no place for a file's content or a check's output. */
export interface PullRequestEvidence extends Pick<Evidence, 'checks' | 'flags'> {
  sessionId: string;
  tree: string;
  diff: { files: readonly { path: string }[]; additions: number; deletions: number };
  /** The evidence in a line. */
  summary: string;
  verdicts: readonly { role: string; verdict: string }[];
  agents: readonly { role: string; agent: string; model: string | null }[];
  approver: string | null;
  waivers: readonly { code: string; reason: string }[];
  blockers: readonly BlockerCode[];
  issue: number | null;
}

export function pullRequestBody(evidence: PullRequestEvidence): string {
  const { diff, checks, summary, flags, verdicts, agents, approver, waivers, blockers, issue } = evidence;
  const paths = truncate(listOf(diff.files.map(({ path }) => path)), 5 * LONGEST_ITEM);
  return [
    asText(summary),
    asText(`Changes ${plural(diff.files.length, 'file')} (+${diff.additions} −${diff.deletions}): ${paths}.`),
    ...(issue === null ? [] : [`Closes #${issue}`]),
    ...listed(
      'Checks',
      checks.map(({ name, status }) => `${name}: ${statusInWords(status ?? 'NOT_RUN')}`),
    ),
    ...listed(
      'Flags',
      flags.map(({ code, path }) => FLAG_KINDS[code].label + (path === null ? '' : `: ${path}`)),
    ),
    ...listed('Review', [
      ...agents.map(({ role, agent, model }) => `${agent}${model === null ? '' : ` (${model})`} as ${role}`),
      ...verdicts.map(({ role, verdict }) => `The verdict of ${role}: ${statusInWords(verdict)}`),
      ...waivers.map(({ code, reason }) => `Waived ${statusInWords(code)}: ${reason}`),
      ...(approver === null ? [] : [`Approved by ${approver}`]),
    ]),
    ...listed(
      'Blockers',
      blockers.map((code) => BLOCKER_KINDS[code].label),
    ),
    `Countersign session \`${evidence.sessionId}\`, tree \`${evidence.tree}\``,
  ].join('\n\n');
}

/** An agent's own words never go to the forge: no one has approved them, and they may quote anything. */
export function replyText({
  head,
  hasChanged,
  path,
}: {
  head: string;
  hasChanged: boolean;
  path: string | null;
}): string {
  const what = path === null ? 'the change' : 'this file';
  return hasChanged
    ? `The agent was given this comment, and ${what} is different in ${shortId(head)}, which was checked and approved.`
    : `The agent was given this comment, and left ${what} as it was in ${shortId(head)}, which was checked and approved.`;
}

/** Our comments open with a mark, by which one is found again after a crash. */
export function marked(key: string, text: string): string {
  return `<!-- countersign ${key} -->\n\n${text}`;
}

export function markOf({ body }: Pick<ForgeComment, 'body'>): string | null {
  return /^<!-- countersign (.+?) -->/.exec(body)?.[1] ?? null;
}

function listed(heading: string, items: readonly string[]): string[] {
  const distinct = [...new Set(items)];
  const shown =
    distinct.length > LISTED ? [...distinct.slice(0, LISTED), `${distinct.length - LISTED} more`] : distinct;
  const lines = shown.map((item) => `- ${asText(truncate(item, LONGEST_ITEM))}`);
  return lines.length === 0 ? [] : [`## ${heading}`, lines.join('\n')];
}

/** An agent chose some of it, so it must add no heading, link, mention or reference, and none of GitLab's quick actions. */
function asText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>#!|]|^\//g, '\\$&')
    .replace(/[@#](?=\w)/g, '$&\u2060');
}
