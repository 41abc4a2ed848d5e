import {
  connect,
  defineCommand,
  nextPageHint,
  pageOptions,
  repoFilter,
  statusFilter,
  textOption,
} from '../../kit';
import { findProject } from '../../projects/projects';
import { sessionTable } from '../../sessions/session-table';
import { SessionsDocument } from './session.generated';

export const list = defineCommand({
  name: 'list',
  summary: 'List sessions, newest first',
  examples: ['session list', 'session list --repo . --status open,landing --search login'],
  parameters: {
    repo: repoFilter,
    status: statusFilter(['OPEN', 'LANDING', 'LANDED', 'COMPLETED', 'FAILED', 'CANCELLED', 'REVERTED']),
    search: textOption('--search <text>', 'only those that mention this'),
    ...pageOptions,
  },
  async run({ repo, status, search, ...page }, output) {
    const client = await connect(output);
    const projectId = repo && (await findProject(client, repo)).id;
    const filter = { projectId, status: status.length > 0 ? status : undefined, search };
    const { sessions } = await client.request(SessionsDocument, { filter, ...page });
    if (sessions.nodes.length > 0) {
      return {
        value: sessions,
        lines: [...sessionTable(sessions.nodes), ...nextPageHint(sessions.pageInfo)],
      };
    }
    const isFiltered = Object.values(filter).some(Boolean);
    const hint = isFiltered
      ? 'No session matches.'
      : 'No sessions yet. Start one with: countersign exec "PROMPT" -- COMMAND';
    return { value: sessions, lines: [hint] };
  },
});
