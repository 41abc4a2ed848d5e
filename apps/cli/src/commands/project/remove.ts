import { plural } from '@countersign/core';
import { connect, defineCommand, flag, requireConfirmation, withSpinner, yesOption } from '../../kit';
import { chooseProject, projectParameters } from './choose';
import { ProjectHoldingsDocument, RemoveProjectDocument } from './project.generated';

export const remove = defineCommand({
  name: 'remove',
  summary: 'Erase a project for good, with its sessions, runs, packages and memories',
  details: 'Your repository is not touched. Backups that were made before still hold the project.',
  examples: ['project remove', 'project remove shop --yes'],
  parameters: {
    ...projectParameters,
    force: flag('--force', 'also give up the work of its open sessions'),
    yes: yesOption,
  },
  async run({ force, yes, ...names }, output) {
    const client = await connect(output);
    const { id, name, path } = await chooseProject(client, names);
    const holdings = (await client.request(ProjectHoldingsDocument, { id })).project?.holdings;
    // With open sessions and no --force, the server refuses, and names them.
    if (!yes && holdings && (force || holdings.openSessions === 0)) {
      const open = holdings.openSessions > 0 ? ` (${holdings.openSessions} open)` : '';
      await requireConfirmation(
        output,
        `Erase ${name} (${path}), with ${counts(holdings, open)}? This cannot be undone.`,
      );
    }
    const { removeProject: deletion } = await withSpinner(output, `Erasing ${name}`, () =>
      client.request(RemoveProjectDocument, { input: { projectId: id, force } }),
    );
    return { value: deletion, lines: [`Removed ${name}, with ${counts(deletion)}.`, ...deletion.remains] };
  },
});

function counts({ sessions, memories }: { sessions: number; memories: number }, open = ''): string {
  return `${plural(sessions, 'session')}${open} and ${plural(memories, 'memory', 'memories')}`;
}
