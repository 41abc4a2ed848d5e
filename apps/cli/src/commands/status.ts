import { plural } from '@countersign/core';
import { connect, defineCommand, paint, repoFilter, section } from '../kit';
import { findProject } from '../projects/projects';
import { questionLines } from '../questions/question-lines';
import { sessionTable } from '../sessions/session-table';
import { healthLines } from './maintenance/health-lines';
import { PAUSED } from './maintenance/pause';
import { nextHandoff } from './next';
import { handoffLines, packageHeadline } from './package/package-lines';
import { StatusDocument } from './status.generated';

export const statusCommand = defineCommand({
  name: 'status',
  summary: 'Show what waits for you and what is under way',
  examples: ['status', 'status --json'],
  parameters: { repo: repoFilter },
  async run({ repo }, output) {
    const client = await connect(output);
    const projectId = repo && (await findProject(client, repo)).id;
    const status = await client.request(StatusDocument, { projectId });
    const { system, projects, questions, sessions, workPackages } = status;
    const handoff = nextHandoff(status, projectId);
    const moreQuestions = questions.totalCount > questions.nodes.length;
    return {
      value: { url: client.url, ...status, handoff },
      lines: [
        `Countersign ${system.version} at ${client.url}, with ${plural(projects.length, 'project')}.`,
        ...(status.pause ? [paint('yellow', PAUSED)] : []),
        ...section(`Waiting for you (${questions.totalCount})`, [
          ...questions.nodes.flatMap(questionLines),
          ...(moreQuestions ? [paint('dim', 'All of them: countersign question list')] : []),
        ]),
        ...workPackages.nodes.flatMap((each) => ['', packageHeadline(each), ...handoffLines(each.handoff)]),
        ...(sessions.nodes.length === 0
          ? ['', 'No open sessions. Start one with: countersign exec "PROMPT" -- COMMAND']
          : section('Open sessions', [
              ...sessionTable(sessions.nodes),
              ...(sessions.pageInfo.hasNextPage
                ? [paint('dim', 'All of them: countersign session list')]
                : []),
            ])),
        ...(workPackages.nodes.length === 0 && handoff.needsApproval ? ['', ...handoffLines(handoff)] : []),
        ...section('Health', healthLines(status)),
      ],
    };
  },
});
