import { statusInWords } from '../sessions/transitions';

interface PullRequestEvidence {
  narrative: string;
  sessionId: string;
  tree: string;
  checks: readonly { name: string; status: string | null }[];
  flags: readonly { message: string }[];
  blockers: readonly { message: string }[];
}

export function pullRequestBody({ checks, flags, blockers, ...session }: PullRequestEvidence): string {
  const results = checks.map(({ name, status }) => `${name}: ${statusInWords(status ?? 'NOT_RUN')}`);
  return [
    asText(session.narrative),
    ...section('Checks', results),
    ...section(
      'Flags',
      flags.map(({ message }) => message),
    ),
    ...section(
      'Blockers',
      blockers.map(({ message }) => message),
    ),
    `Countersign session \`${session.sessionId}\`, tree \`${session.tree}\``,
  ].join('\n\n');
}

function section(heading: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`## ${heading}`, items.map((item) => `- ${asText(item)}`).join('\n')];
}

/** An agent wrote some of it, so it must not add headings, links or GitLab's quick actions. */
function asText(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#!|]|^\//g, '\\$&');
}
