import {
  argument,
  connect,
  defineCommand,
  followOption,
  integerOption,
  optionalArgument,
  readUserFile,
  repoOption,
} from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import { sayWhereWorkStarts } from '../../projects/whereabouts';
import { followPackage } from './follow';
import { foundPackage, packageArgument, packageOutcome } from './package-lines';
import {
  ApproveWorkPackageDocument,
  EditWorkPackageDocument,
  ImportWorkPackageDocument,
  WorkPackageTextDocument,
} from './package.generated';

export const followAutopilot = followOption('stay until autopilot is done, and answer its questions here');

export const importPackage = defineCommand({
  name: 'import',
  summary: 'Make a draft work package from a YAML or JSON file',
  examples: ['package import csv-export.yml'],
  parameters: { file: argument('file', 'the file, or - for standard input'), repo: repoOption },
  async run({ file, repo }, output) {
    const text = await readUserFile(file);
    const client = await connect(output);
    const address = await projectAddress(repo);
    const project = await findOrAddProject(client, output, address);
    const projectId = project.id;
    await sayWhereWorkStarts(client, output, { project, address, canChoose: false });
    return packageOutcome(
      (await client.request(ImportWorkPackageDocument, { input: { projectId, text } })).result,
    );
  },
});

export const edit = defineCommand({
  name: 'edit',
  summary: "Print a package's definition, or replace it with a file",
  examples: ['package edit 7c1d > package.yml', 'package edit 7c1d package.yml'],
  parameters: {
    id: packageArgument,
    file: optionalArgument('file', 'the new definition, or - for standard input'),
    version: integerOption('--if-version <n>', 'refuse unless this version is the latest', {
      min: 1,
      max: 2 ** 31 - 1,
    }),
  },
  async run({ id, file, version }, output) {
    const client = await connect(output);
    if (file !== undefined) {
      const input = { workPackageId: id, version, text: await readUserFile(file) };
      return packageOutcome((await client.request(EditWorkPackageDocument, { input })).result);
    }
    const present = foundPackage(id, await client.request(WorkPackageTextDocument, { id }));
    output.tell(
      `Save this to a file, edit it, then run: countersign package edit ${id} FILE --if-version ${present.version}`,
    );
    return { value: present, lines: present.text.trimEnd().split('\n') };
  },
});

export const approve = defineCommand({
  name: 'approve',
  summary: 'Approve a draft, which starts autopilot',
  examples: ['package approve 7c1d --follow'],
  parameters: { id: packageArgument, follow: followAutopilot },
  async run({ id, follow }, output) {
    const client = await connect(output);
    const { result } = await client.request(ApproveWorkPackageDocument, { input: { workPackageId: id } });
    return packageOutcome(follow ? await followPackage(client, output, result) : result);
  },
});
