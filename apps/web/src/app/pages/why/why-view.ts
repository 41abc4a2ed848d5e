import type { BlameQuery, LineOriginQuery } from './why.generated';

type Block = NonNullable<BlameQuery['project']>['blame'][number];

interface CommitView {
  id: string;
  subject: string;
  author: string;
  authoredAt: string;
  sessionId: string | null;
  originalPath: string;
}

export interface LineView {
  number: number;
  text: string;
  commit: CommitView;
  /** The first of a run of lines from one commit carries its label. */
  isFirst: boolean;
}

export interface FactView {
  label: string;
  value: string;
  link?: string[];
}

const ORIGINS = {
  REQUIREMENT: { label: 'Requirement', page: '/requirements' },
  WORK_PACKAGE: { label: 'Work package', page: '/packages' },
  CHUNK: { label: 'Chunk', page: '/packages' },
  RUN: { label: 'Run', page: '/runs' },
};

export function toLines(blocks: readonly Block[]): LineView[] {
  return blocks.flatMap(({ start, lines, originalPath, commit: { session, ...rest } }) => {
    const commit = { ...rest, originalPath, sessionId: session?.id ?? null };
    return lines.map((text, index) => ({ number: start + index, text, commit, isFirst: index === 0 }));
  });
}

export function toFacts({ prompt, provenance }: NonNullable<LineOriginQuery['session']>): FactView[] {
  const { origins, agents, checks, verdicts, waivers, approver } = provenance;
  return [
    { label: 'Prompt', value: prompt },
    ...origins.map(({ kind, id, title }) => ({
      label: ORIGINS[kind].label,
      value: title,
      link: [ORIGINS[kind].page, id],
    })),
    ...agents.map(({ role, agent, model }) => ({
      label: 'Agent',
      value: `${agent}${model ? ` (${model})` : ''} as ${role}`,
    })),
    {
      label: 'Checks',
      value: checks.map(({ name, status }) => `${name} ${inWords(status)}`).join(', ') || 'None',
    },
    ...verdicts.map(({ role, verdict }) => ({ label: 'Verdict', value: `${inWords(verdict)}, by ${role}` })),
    ...waivers.map(({ code, reason }) => ({ label: 'Waived', value: `${inWords(code)}: ${reason}` })),
    { label: 'Approved by', value: approver ?? 'No one' },
  ];
}

function inWords(constant: string): string {
  return constant.toLowerCase().replaceAll('_', ' ');
}
