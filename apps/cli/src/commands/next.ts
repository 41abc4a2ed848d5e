import { shortId } from '@countersign/core';
import { connect, defineCommand, oneLine, repoFilter, shellWord } from '../kit';
import { findProject } from '../projects/projects';
import { handoffLines } from './package/package-lines';
import type { HandoffDetailFragment } from './package/package.generated';
import { StatusDocument, type StatusQuery } from './status.generated';

export const nextCommand = defineCommand({
  name: 'next',
  summary: 'Print the one thing to do next, with its command',
  examples: ['next', 'next --json'],
  parameters: { repo: repoFilter },
  async run({ repo }, output) {
    const client = await connect(output);
    const projectId = repo && (await findProject(client, repo)).id;
    const handoff = nextHandoff(await client.request(StatusDocument, { projectId }), projectId);
    return { value: handoff, lines: handoffLines(handoff) };
  },
});

/** What waits for a person comes before what goes on by itself. */
export function nextHandoff(
  { workPackages, questions, sessions }: StatusQuery,
  projectId?: string,
): HandoffDetailFragment {
  const packages = workPackages.nodes.map(({ handoff }) => handoff);
  const asked = questions.nodes
    .filter(({ about, requirement }) => !projectId || (about ?? requirement)?.project.id === projectId)
    .map(({ id, text, options: [option] }) => ({
      state: `A question waits: ${oneLine(text)}`,
      blockers: [],
      recommendedAction: 'Answer it.',
      command: `countersign question answer ${shortId(id)} ${option === undefined ? 'ANSWER' : shellWord(option)}`,
      needsApproval: true,
    }));
  const open = sessions.nodes.map(({ shortId: id, blockers }) => ({
    state: `Session ${id} is open.`,
    blockers: blockers.map(({ message }) => message),
    recommendedAction: blockers[0]?.nextAction ?? 'Land it.',
    command: `countersign ${blockers.length > 0 ? 'session show' : 'land'} ${id}`,
    needsApproval: false,
  }));
  return [...packages.filter((handoff) => handoff.needsApproval), ...asked, ...packages, ...open][0] ?? IDLE;
}

const IDLE: HandoffDetailFragment = {
  state: 'Nothing is under way.',
  blockers: [],
  recommendedAction: 'Start some work.',
  command: 'countersign run "GOAL"',
  needsApproval: false,
};
