import { CountersignError } from '@countersign/core';
import {
  argument,
  attachOption,
  type CommandEntry,
  connect,
  defineCommand,
  detachOption,
  integerOption,
  optionalArgument,
  readAttachments,
  readUserFile,
  repoOption,
  textOption,
} from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import { sayWhereWorkStarts } from '../../projects/whereabouts';
import {
  AddRequirementDocument,
  AddRequirementFromIssueDocument,
  AmendRequirementDocument,
  ApproveRequirementDocument,
  CancelRequirementDocument,
  EditRequirementDocument,
  PlanRequirementDocument,
} from './requirement.generated';
import { findRequirement, requirementArgument, requirementOutcome } from './wait';

export const add = defineCommand({
  name: 'add',
  summary: 'Have an idea or a document drafted and reviewed',
  examples: ['requirement add "Export reports as CSV"', 'requirement add --file proposal.md'],
  parameters: {
    idea: optionalArgument('idea', 'what you want'),
    file: textOption('--file <file>', 'a document, or - for standard input'),
    issue: textOption('--issue <number-or-url>', "an issue of the project's forge"),
    attach: attachOption,
    repo: repoOption,
    detach: detachOption,
  },
  async run({ idea, file, issue, attach, repo, detach }, output) {
    if (idea === undefined && file === undefined && issue === undefined)
      throw new CountersignError(
        'BAD_INPUT',
        'Say what you want, or give a document with --file, or an issue with --issue.',
      );
    const source = [idea, file && (await readUserFile(file))].filter(Boolean).join('\n\n');
    const attachments = await readAttachments(attach);
    const folder = await projectAddress(repo);
    const client = await connect(output);
    const project = await findOrAddProject(client, output, folder);
    const projectId = project.id;
    await sayWhereWorkStarts(client, output, { project, address: folder, canChoose: false });
    const input = { projectId, source, attachments };
    const { result } = await (issue === undefined
      ? client.request(AddRequirementDocument, { input })
      : client.request(AddRequirementFromIssueDocument, { input, issue }));
    return requirementOutcome(client, output, result, !detach);
  },
});

export const edit = changeCommand(
  'edit',
  'Change a draft, which is then reviewed again',
  EditRequirementDocument,
);

export const amend = changeCommand(
  'amend',
  'Make a new version of an approved requirement, and see which chunks it affects',
  AmendRequirementDocument,
);

export const approve = defineCommand({
  name: 'approve',
  summary: 'Approve the version that you read, and have it planned',
  examples: ['requirement approve 5e8b 2'],
  parameters: {
    requirementId: requirementArgument,
    version: argument('version', 'its number; refused unless it is the latest'),
    detach: detachOption,
  },
  async run({ requirementId, version, detach }, output) {
    if (!/^\d{1,9}$/.test(version))
      throw new CountersignError('BAD_INPUT', `The version is "${version}". Give its number, such as 2.`);
    const client = await connect(output);
    const input = { requirementId, version: Number(version) };
    const { result } = await client.request(ApproveRequirementDocument, { input });
    return requirementOutcome(client, output, result, !detach);
  },
});

export const plan = defineCommand({
  name: 'plan',
  summary: 'Have the approved version planned again',
  details: 'The new draft package cancels an earlier one that you have not approved.',
  examples: ['requirement plan 5e8b --guidance "Keep the migration in a chunk of its own"'],
  parameters: {
    requirementId: requirementArgument,
    guidance: textOption('--guidance <text>', 'what the Chunk Planner should do differently'),
    detach: detachOption,
  },
  async run({ detach, ...input }, output) {
    const client = await connect(output);
    const { result } = await client.request(PlanRequirementDocument, { input });
    return requirementOutcome(client, output, result, !detach);
  },
});

export const cancel = defineCommand({
  name: 'cancel',
  summary: 'Give a requirement up. Its packages stay as they are',
  examples: ['requirement cancel 5e8b'],
  parameters: { requirementId: requirementArgument },
  async run(input, output) {
    const client = await connect(output);
    const { result } = await client.request(CancelRequirementDocument, { input });
    return requirementOutcome(client, output, result, false);
  },
});

function changeCommand(
  name: string,
  summary: string,
  document: typeof EditRequirementDocument,
): CommandEntry {
  return defineCommand({
    name,
    summary,
    details: 'With no file and no request, it prints the latest version as YAML.',
    examples: [
      `requirement ${name} 5e8b > requirement.yml`,
      `requirement ${name} 5e8b requirement.yml`,
      `requirement ${name} 5e8b --request "Leave out Excel"`,
    ],
    parameters: {
      requirementId: requirementArgument,
      file: optionalArgument('file', 'the next version as YAML or JSON, or - for standard input'),
      request: textOption('--request <text>', 'have Intake make this change'),
      version: integerOption('--if-version <n>', 'refuse unless this version is the latest', {
        min: 1,
        max: 2 ** 31 - 1,
      }),
      detach: detachOption,
    },
    async run({ file, detach, ...input }, output) {
      if (file !== undefined && input.request !== undefined)
        throw new CountersignError('BAD_INPUT', 'Give a file or --request, not both.');
      const text = file === undefined ? undefined : await readUserFile(file);
      const client = await connect(output);
      if (text !== undefined || input.request !== undefined) {
        const { result } = await client.request(document, { input: { ...input, text } });
        return requirementOutcome(client, output, result, !detach);
      }
      const value = await findRequirement(client, input.requirementId);
      if (value.text === null)
        throw new CountersignError(
          'CONFLICT',
          `It has no draft yet. See: countersign requirement show ${value.shortId}`,
        );
      const command = `countersign requirement ${name} ${value.shortId} FILE --if-version ${value.versions.length}`;
      output.tell(`Save this to a file, edit it, then run: ${command}`);
      return { value, lines: value.text.trimEnd().split('\n') };
    },
  });
}
