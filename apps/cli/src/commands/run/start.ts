import { CountersignError } from '@countersign/core';
import {
  type Client,
  connect,
  defineCommand,
  flag,
  optionalArgument,
  type Outcome,
  type Output,
  readAttachments,
  readUserFile,
  repoOption,
  targetOption,
  textOption,
} from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import { sayWhereWorkStarts } from '../../projects/whereabouts';
import { capturedLines } from '../../sessions/captured';
import { findRun, followRun } from './follow';
import { budgetOf, runArgument, runOptions } from './options';
import { headline } from './run-lines';
import {
  ExecuteRunDocument,
  RetryRunDocument,
  StartRunDocument,
  StartRunFromIssueDocument,
  type RunSummaryFragment,
} from './run.generated';

export const start = defineCommand({
  name: 'run',
  summary: 'Have a goal planned, carried out and checked, and follow it',
  details:
    'It works in a session of its own, and lands nothing. Ctrl-C stops only the following. ' +
    'A goal that is the name of a command below goes after --.',
  usage: '"GOAL" [options]',
  examples: [
    'run "Add a --verbose flag"',
    'run "Fix the failing test" --mode agent --max-time 30m',
    'run "Match this design" --attach mockup.png --agent claude --effort high',
    'run "Rebuild the docs" --plan plan.json --approval none',
    'run --issue 42',
    'run list',
  ],
  parameters: {
    goal: optionalArgument('goal', 'what is wanted'),
    issue: textOption('--issue <number-or-url>', "start from this issue of the project's forge"),
    repo: repoOption,
    targetBranch: targetOption,
    dryRun: flag('--dry-run', 'only show the plan: write nothing and ask no one'),
    ...runOptions,
  },
  async run({ goal, issue, repo, planFile, maxTokens, maxCost, maxTime, attach, detach, ...input }, output) {
    if (goal === undefined && issue === undefined)
      throw new CountersignError(
        'BAD_INPUT',
        'The goal is missing. Say what is wanted, or name an issue with --issue.',
      );
    // A wrong option, file or folder must not cost the start of a server.
    const given = {
      budget: budgetOf({ maxTokens, maxCost, maxTime }),
      plan: planFile && (await readUserFile(planFile)),
      attachments: await readAttachments(attach),
    };
    const folder = await projectAddress(repo);
    const client = await connect(output);
    const project = await findOrAddProject(client, output, folder);
    const { targetBranch } = input;
    await sayWhereWorkStarts(client, output, { project, address: folder, targetBranch, canChoose: true });
    const request = { input: { projectId: project.id, goal: goal ?? '', ...input, ...given } };
    const { startRun } = await (issue === undefined
      ? client.request(StartRunDocument, request)
      : client.request(StartRunFromIssueDocument, { ...request, issue }));
    return afterStart(client, output, startRun, detach);
  },
});

export const execute = defineCommand({
  name: 'execute',
  summary: "Execute an ended run's plan, or your edit of it, in a new run",
  examples: ['run execute 9c41d07a', 'run execute 9c41d07a --plan edited.json --approval none'],
  parameters: { runId: runArgument, ...runOptions },
  async run({ planFile, maxTokens, maxCost, maxTime, attach, detach, ...input }, output) {
    const given = {
      budget: budgetOf({ maxTokens, maxCost, maxTime }),
      plan: planFile && (await readUserFile(planFile)),
      attachments: await readAttachments(attach),
    };
    const client = await connect(output);
    const { executeRun } = await client.request(ExecuteRunDocument, { input: { ...input, ...given } });
    return afterStart(client, output, executeRun, detach);
  },
});

export const retry = defineCommand({
  name: 'retry',
  summary: 'Start an ended run anew, with the same goal and limits',
  examples: ['run retry 9c41d07a'],
  parameters: { runId: runArgument, detach: runOptions.detach },
  async run({ runId, detach }, output) {
    const client = await connect(output);
    const { retryRun } = await client.request(RetryRunDocument, { input: { runId } });
    return afterStart(client, output, retryRun, detach);
  },
});

async function afterStart(
  client: Client,
  output: Output,
  run: RunSummaryFragment,
  detach: boolean,
): Promise<Outcome> {
  if (!detach) return followRun(client, output, run);
  const lines = [
    headline(run),
    ...capturedLines(run.session).values(),
    `Follow it with: countersign run show ${run.shortId} --follow`,
  ];
  return { value: await findRun(client, run.id), lines };
}
