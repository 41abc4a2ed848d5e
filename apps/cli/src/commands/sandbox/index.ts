import { shortId } from '@countersign/core';
import { argument, connect, defineCommand, defineGroup, repoFilter, table } from '../../kit';
import { findProject } from '../../projects/projects';
import {
  GrantSandboxDocument,
  RevokeSandboxGrantDocument,
  SandboxOverviewDocument,
} from './sandbox.generated';

const show = defineCommand({
  name: 'show',
  summary: 'Show whether commands are contained, and what admins have allowed beyond that',
  examples: ['sandbox show'],
  parameters: {},
  async run(_, output) {
    const { sandbox, sandboxGrants, projects } = await (
      await connect(output)
    ).request(SandboxOverviewDocument, {});
    const rows = sandboxGrants.map(({ id, projectId, title, grantedBy }) => [
      shortId(id),
      projects.find((project) => project.id === projectId)?.name ?? 'all',
      title,
      grantedBy,
    ]);
    const grants =
      rows.length > 0 ? table(['id', 'project', 'may', 'allowed by'], rows) : ['Nothing has been granted.'];
    return { value: { ...sandbox, grants: sandboxGrants }, lines: [sandbox.message, '', ...grants] };
  },
});

const grant = defineCommand({
  name: 'grant',
  summary: "Allow the variables and folders that a project's rules ask for",
  details:
    'That is "from" under "env", and "heldOut". Otherwise the first check that needs one asks in the inbox.',
  examples: ['sandbox grant', 'sandbox grant --repo ~/code/shop'],
  parameters: { repo: repoFilter },
  async run({ repo = '.' }, output) {
    const client = await connect(output);
    const { id: projectId, name } = await findProject(client, repo);
    const { grantSandbox: added } = await client.request(GrantSandboxDocument, { input: { projectId } });
    const lines = added.map(({ title }) => `The commands of ${name} may now ${title}.`);
    return { value: added, lines: lines.length > 0 ? lines : [`The rules of ${name} ask for nothing more.`] };
  },
});

const revoke = defineCommand({
  name: 'revoke',
  summary: 'Take a grant back',
  examples: ['sandbox revoke 7be01d44'],
  parameters: { grantId: argument('grant', "the grant's id, or a unique prefix of it") },
  async run(input, output) {
    const client = await connect(output);
    const { revokeSandboxGrant: revoked } = await client.request(RevokeSandboxGrantDocument, { input });
    return { value: revoked, lines: [`Commands may no longer ${revoked.title}.`] };
  },
});

export const sandboxCommands = defineGroup('sandbox', 'Show the sandbox, and grant what lies beyond it', [
  show,
  grant,
  revoke,
]);
