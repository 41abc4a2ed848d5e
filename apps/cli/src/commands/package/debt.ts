import { shortId, titleOf } from '@countersign/core';
import {
  argument,
  choiceOption,
  choicesOption,
  connect,
  defineCommand,
  defineGroup,
  flag,
  type Line,
  nextPageHint,
  pageOptions,
  repoOption,
  table,
  textOption,
  words,
} from '../../kit';
import { addProject, findProject, projectFolder } from '../../projects/projects';
import { packageArgument, packageOutcome } from './package-lines';
import {
  type DebtDetailFragment,
  DebtsDocument,
  RegisterDebtDocument,
  ScheduleDebtDocument,
  UpdateDebtDocument,
} from './package.generated';

const debtArgument = argument('debt', "the debt's id, or a unique prefix of it");

function debtTable(debts: readonly DebtDetailFragment[]): Line[] {
  const rows = debts.map(({ id, status, blocking, foundIn, text }) => [
    shortId(id),
    words(status),
    blocking ? 'yes' : 'no',
    foundIn ?? '',
    titleOf(text),
  ]);
  return table(['debt', 'state', 'blocking', 'found in', 'what'], rows);
}

const list = defineCommand({
  name: 'list',
  summary: 'List the debt that was carried forward',
  examples: ['debt list', 'debt list --status open'],
  parameters: {
    repo: textOption('--repo <dir>', "only this project's"),
    status: choicesOption('--status <status>', 'only these', [
      'OPEN',
      'SCHEDULED',
      'RESOLVED',
      'OUT_OF_SCOPE',
    ]),
    ...pageOptions,
  },
  async run({ repo, status, ...page }, output) {
    const client = await connect(output);
    const projectId = repo && (await findProject(client, repo)).id;
    const { debts } = await client.request(DebtsDocument, { filter: { projectId, status }, ...page });
    return {
      value: debts,
      lines:
        debts.nodes.length > 0
          ? [...debtTable(debts.nodes), ...nextPageHint(debts.pageInfo)]
          : ['No debt is registered.'],
    };
  },
});

const add = defineCommand({
  name: 'add',
  summary: 'Register a debt',
  examples: ['debt add "The export holds all rows in memory" --blocking'],
  parameters: {
    text: argument('text', 'what is owed'),
    blocking: flag('--blocking', "hold the project's queues until it is settled"),
    repo: repoOption,
  },
  async run({ repo, ...debt }, output) {
    const client = await connect(output);
    const { id: projectId } = await addProject(client, output, await projectFolder(repo));
    const { result } = await client.request(RegisterDebtDocument, { input: { projectId, ...debt } });
    return { value: result, lines: debtTable([result]) };
  },
});

const edit = defineCommand({
  name: 'edit',
  summary: 'Settle a debt, or change whether it blocks',
  examples: ['debt edit 9e2f --status resolved --note "Streams now"', 'debt edit 9e2f --blocking no'],
  parameters: {
    debtId: debtArgument,
    status: choiceOption('--status <status>', 'what became of it', ['OPEN', 'RESOLVED', 'OUT_OF_SCOPE']),
    blocks: choiceOption('--blocking <answer>', 'whether it holds the queue', ['YES', 'NO']),
    note: textOption('--note <text>', 'why; it stays on record'),
  },
  async run({ blocks, ...changes }, output) {
    const input = { ...changes, blocking: blocks && blocks === 'YES' };
    const { result } = await (await connect(output)).request(UpdateDebtDocument, { input });
    return { value: result, lines: debtTable([result]) };
  },
});

const schedule = defineCommand({
  name: 'schedule',
  summary: 'Make a chunk of a debt',
  examples: ['debt schedule 9e2f 7c1d'],
  parameters: { debtId: debtArgument, workPackageId: packageArgument },
  async run(input, output) {
    return packageOutcome((await (await connect(output)).request(ScheduleDebtDocument, { input })).result);
  },
});

export const debtCommands = defineGroup('debt', 'Keep track of what was left for later', [
  list,
  add,
  edit,
  schedule,
]);
