import {
  type CommandEntry,
  connect,
  defineCommand,
  followOption,
  localTime,
  nextPageHint,
  pageOptions,
  repoFilter,
  statusFilter,
  table,
  textOption,
  words,
} from '../../kit';
import { findProject } from '../../projects/projects';
import { findRun, followRun } from './follow';
import { runArgument } from './options';
import { headline, openQuestionLines, runLines } from './run-lines';
import { CancelRunDocument, PauseRunDocument, ResumeRunDocument, RunsDocument } from './run.generated';

export const list = defineCommand({
  name: 'list',
  summary: 'List runs, newest first',
  examples: ['run list', 'run list --repo . --status running,paused'],
  parameters: {
    repo: repoFilter,
    status: statusFilter([
      'QUEUED',
      'PLANNING',
      'WAITING_FOR_CLARIFICATION',
      'WAITING_FOR_APPROVAL',
      'RUNNING',
      'PAUSED',
      'PLANNED',
      'DRY_RUN',
      'COMPLETED',
      'REJECTED',
      'REFERRED',
      'FAILED',
      'CANCELLED',
    ]),
    search: textOption('--search <text>', 'only those whose goal mentions this'),
    ...pageOptions,
  },
  async run({ repo, status, search, ...page }, output) {
    const client = await connect(output);
    const projectId = repo && (await findProject(client, repo)).id;
    const filter = { projectId, status: status.length > 0 ? status : undefined, search };
    const { runs } = await client.request(RunsDocument, { filter, ...page });
    if (runs.nodes.length === 0) {
      const isFiltered = Object.values(filter).some(Boolean);
      return {
        value: runs,
        lines: [isFiltered ? 'No run matches.' : 'No runs yet. Start one with: countersign run "GOAL"'],
      };
    }
    const rows = runs.nodes.map((run) => [
      run.shortId,
      words(run.status),
      words(run.mode),
      localTime(run.createdAt),
      run.title,
    ]);
    return {
      value: runs,
      lines: [...table(['Run', 'Status', 'Mode', 'Started', 'Goal'], rows), ...nextPageHint(runs.pageInfo)],
    };
  },
});

export const show = defineCommand({
  name: 'show',
  summary: "Show a run's plans, steps, questions and report",
  examples: ['run show 9c41d07a', 'run show 9c41d07a --follow'],
  parameters: {
    runId: runArgument,
    follow: followOption('follow it to its end, and answer its questions'),
  },
  async run({ runId, follow }, output) {
    const client = await connect(output);
    const run = await findRun(client, runId);
    return follow ? followRun(client, output, run) : { value: run, lines: runLines(run) };
  },
});

export const pause = control('pause', 'Let running steps finish, and start nothing new', PauseRunDocument);
export const resume = control('resume', 'Lift a pause. This approves nothing', ResumeRunDocument);
export const cancel = control(
  'cancel',
  "Stop a run's processes and model calls. Its session stays open",
  CancelRunDocument,
);

function control(name: string, summary: string, mutation: typeof PauseRunDocument): CommandEntry {
  return defineCommand({
    name,
    summary,
    examples: [`run ${name} 9c41d07a`],
    parameters: { runId: runArgument },
    async run(input, output) {
      const { run } = await (await connect(output)).request(mutation, { input });
      return { value: run, lines: [headline(run), ...openQuestionLines(run)] };
    },
  });
}
