import { CountersignError } from '@countersign/core';
import { connect, defineCommand, textOption, withSpinner } from '../../kit';
import { projectAddress, projectLine } from '../../projects/projects';
import { SyncTargetDocument } from '../../projects/whereabouts.generated';
import { whatNext } from '../../sessions/evidence';
import { findSession } from '../../sessions/find';
import { chooseProject, projectParameters } from './choose';
import { SetProjectDocument } from './project.generated';

export const set = defineCommand({
  name: 'set',
  summary: 'Give a project another target branch, or say where its repository is now',
  details:
    'Its sessions and memories stay with it. Work under way keeps its own target, unless that branch is gone, as after a rename.',
  examples: ['project set --target trunk', 'project set shop --path ~/work/shop'],
  parameters: {
    ...projectParameters,
    targetBranch: textOption('--target <branch>', 'the branch that sessions land on'),
    folder: textOption('--path <dir>', 'the new folder or git URL of the same repository'),
  },
  async run({ targetBranch, folder, ...names }, output) {
    if (targetBranch === undefined && folder === undefined)
      throw new CountersignError('BAD_INPUT', 'Say what to change: --target BRANCH, --path DIR, or both.');
    const path = folder === undefined ? undefined : await projectAddress(folder);
    const client = await connect(output);
    const { id: projectId } = await chooseProject(client, names, { orLost: path !== undefined });
    const { setProject: project } = await withSpinner(output, 'Reading the repository', () =>
      client.request(SetProjectDocument, { input: { projectId, targetBranch, path } }),
    );
    return { value: project, lines: [projectLine(project), `It is at ${project.path}.`] };
  },
});

export const sync = defineCommand({
  name: 'sync',
  summary: 'Bring the target branch up to its upstream, as that was last fetched',
  details:
    'It fast-forwards, and overwrites no uncommitted work. When both have commits of their own, it starts a session that merges them.',
  examples: ['project sync', 'project sync shop --target release/2.1'],
  parameters: {
    ...projectParameters,
    targetBranch: textOption('--target <branch>', "the branch (default: the project's target)"),
  },
  async run({ targetBranch, ...names }, output) {
    const client = await connect(output);
    const { id: projectId } = await chooseProject(client, names);
    const { syncTarget: result } = await withSpinner(output, 'Comparing with the upstream', () =>
      client.request(SyncTargetDocument, { input: { projectId, targetBranch } }),
    );
    const session = result.session && (await findSession(client, result.session.id));
    const next = session ? await whatNext(client, output, session) : [];
    return { value: result, lines: [result.message, ...next] };
  },
});
