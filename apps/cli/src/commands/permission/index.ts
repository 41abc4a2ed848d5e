import { shortId } from '@countersign/core';
import { argument, connect, defineCommand, defineGroup, repoFilter, table } from '../../kit';
import { findProject } from '../../projects/projects';
import { RevokePermissionDocument, StoredPermissionsDocument } from './permission.generated';

const list = defineCommand({
  name: 'list',
  summary: 'List what you have allowed with "always"',
  details: 'Other rules are under "permissions" in config.yml and countersign.yml.',
  examples: ['permission list', 'permission list --repo ~/code/shop'],
  parameters: { repo: repoFilter },
  async run({ repo }, output) {
    const client = await connect(output);
    const projectId = repo === undefined ? undefined : (await findProject(client, repo)).id;
    const { storedPermissions, projects } = await client.request(StoredPermissionsDocument, { projectId });
    const rows = storedPermissions.map((each) => [
      shortId(each.id),
      projects.find(({ id }) => id === each.projectId)?.name ?? '',
      each.tool,
      each.command ?? (each.paths.length > 0 ? each.paths.join(', ') : 'any input'),
    ]);
    return {
      value: storedPermissions,
      lines:
        rows.length > 0
          ? table(['id', 'project', 'tool', 'covers'], rows)
          : ['None. Answer a permission question with "always" to store one.'],
    };
  },
});

const revoke = defineCommand({
  name: 'revoke',
  summary: 'Take back an "always"',
  examples: ['permission revoke 7be01d44'],
  parameters: { permissionId: argument('permission', "the permission's id, or a unique prefix of it") },
  async run(input, output) {
    const { revokePermission } = await (await connect(output)).request(RevokePermissionDocument, { input });
    return { value: revokePermission, lines: [`No longer always allowed: ${revokePermission.title}`] };
  },
});

export const permissionCommands = defineGroup('permission', 'List and revoke stored permissions', [
  list,
  revoke,
]);
