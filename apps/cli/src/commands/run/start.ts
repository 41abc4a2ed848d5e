import {
  argument,
  type Client,
  connect,
  defineCommand,
  flag,
  type Outcome,
  type Output,
  readUserFile,
  repoOption,
  targetOption,
} from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import { sayWhereWorkStarts } from '../../projects/whereabouts';
import { capturedLines } from '../../sessions/captured';
import { findRun, followRun } from './follow';
import { budgetOf, runArgument, runOptions } from './options';
import { headline } from './run-lines';
import { ExecuteRunDocument, type RunSummaryFragment, StartRunDocument } from './run.generated';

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
    'run "Rebuild the docs" --plan plan.json --approval none',
    'run list',
  ],
  parameters: {
    goal: argument('goal', 'what is wanted'),
    repo: repoOption,
    targetBranch: targetOption,
    dryRun: flag('--dry-run', 'only show the plan: write nothing and ask no one'),
    ...runOptions,
  },
  async run({ repo, planFile, maxTokens, maxCost, maxTime, detach, ...input }, output) {
    // A wrong option, file or folder must not cost the start of a server.
    const given = {
      budget: budgetOf({ maxTokens, maxCost, maxTime }),
      plan: planFile && (await readUserFile(planFile)),
    };
    const folder = await projectAddress(repo);
    const client = await connect(output);
    const project = await findOrAddProject(client, output, folder);
    const { targetBranch } = input;
    await sayWhereWorkStarts(client, output, { project, address: folder, targetBranch, canChoose: true });
    const { startRun } = await client.request(StartRunDocument, {
      input: { projectId: project.id, ...input, ...given },
    });
    return afterStart(client, output, startRun, detach);
  },
});

export const execute = defineCommand({
  name: 'execute',
  summary: "Execute an ended run's plan, or your edit of it, in a new run",
  examples: ['run execute 9c41d07a', 'run execute 9c41d07a --plan edited.json --approval none'],
  parameters: { runId: runArgument, ...runOptions },
  async run({ planFile, maxTokens, maxCost, maxTime, detach, ...input }, output) {
    const given = {
      budget: budgetOf({ maxTokens, maxCost, maxTime }),
      plan: planFile && (await readUserFile(planFile)),
    };
    const client = await connect(output);
    const { executeRun } = await client.request(ExecuteRunDocument, { input: { ...input, ...given } });
    return afterStart(client, output, executeRun, detach);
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
