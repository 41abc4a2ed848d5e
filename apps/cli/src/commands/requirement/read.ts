import { REQUIREMENT_STATUSES } from '@countersign/core';
import {
  connect,
  defineCommand,
  followOption,
  nextPageHint,
  pageOptions,
  repoFilter,
  statusFilter,
  table,
  words,
} from '../../kit';
import { findProject } from '../../projects/projects';
import { RequirementsDocument } from './requirement.generated';
import { findRequirement, requirementArgument, requirementOutcome } from './wait';

export const list = defineCommand({
  name: 'list',
  summary: 'List requirements, newest first',
  examples: ['requirement list', 'requirement list --status waiting_for_approval'],
  parameters: {
    repo: repoFilter,
    status: statusFilter(REQUIREMENT_STATUSES),
    ...pageOptions,
  },
  async run({ repo, status, ...page }, output) {
    const client = await connect(output);
    const projectId = repo === undefined ? undefined : (await findProject(client, repo)).id;
    const { requirements } = await client.request(RequirementsDocument, {
      filter: { projectId, status },
      ...page,
    });
    const rows = requirements.nodes.map((one) => [
      one.shortId,
      one.project.name,
      words(one.standing.progress ?? one.status),
      String(one.latest?.number ?? ''),
      one.title,
    ]);
    return {
      value: requirements,
      lines:
        rows.length > 0
          ? [
              ...table(['id', 'project', 'status', 'version', 'title'], rows),
              ...nextPageHint(requirements.pageInfo),
            ]
          : ['No requirements. Add one with: countersign requirement add "IDEA"'],
    };
  },
});

export const show = defineCommand({
  name: 'show',
  summary: 'Show a requirement, its reviews, its packages and what to do next',
  examples: ['requirement show 5e8b', 'requirement show 5e8b --follow'],
  parameters: { id: requirementArgument, follow: followOption('first wait until no role is at work on it') },
  async run({ id, follow }, output) {
    const client = await connect(output);
    return requirementOutcome(client, output, await findRequirement(client, id), follow);
  },
});
