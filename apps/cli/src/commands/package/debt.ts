import { shortId, titleOf } from '@countersign/core';
import {
  argument,
  choiceOption,
  connect,
  defineCommand,
  defineGroup,
  flag,
  type Line,
  nextPageHint,
  pageOptions,
  repoFilter,
  repoOption,
  statusFilter,
  table,
  textOption,
  toggle,
  words,
} from '../../kit';
import { findOrAddProject, findProject, projectAddress } from '../../projects/projects';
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
    repo: repoFilter,
    status: statusFilter(['OPEN', 'SCHEDULED', 'RESOLVED', 'OUT_OF_SCOPE']),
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
    const { id: projectId } = await findOrAddProject(client, output, await projectAddress(repo));
    const { result } = await client.request(RegisterDebtDocument, { input: { projectId, ...debt } });
    return { value: result, lines: debtTable([result]) };
  },
});

const edit = defineCommand({
  name: 'edit',
  summary: 'Settle a debt, or change whether it blocks',
  examples: ['debt edit 9e2f --status resolved --reason "Streams now"', 'debt edit 9e2f --no-blocking'],
  parameters: {
    debtId: debtArgument,
    status: choiceOption('--status <status>', 'what became of it', ['OPEN', 'RESOLVED', 'OUT_OF_SCOPE']),
    blocking: toggle('blocking', "hold the project's queues until it is settled", 'let the queues go on'),
    note: textOption('--reason <text>', 'why; it stays on record'),
  },
  async run(input, output) {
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
