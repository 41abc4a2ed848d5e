import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, isStep, type Role } from '@countersign/core';
import type { Client } from '../../../kit';
import {
  AnswerQuestionDocument,
  type QuestionDetailFragment,
  QuestionsDocument,
} from '../../../questions/questions.generated';
import {
  ApproveWorkPackageDocument,
  CancelWorkPackageDocument,
  ImportWorkPackageDocument,
} from '../../package/package.generated';
import { AddRequirementDocument, CancelRequirementDocument } from '../../requirement/requirement.generated';
import { findRequirement } from '../../requirement/wait';
import { findRun } from '../../run/follow';
import { CancelRunDocument, StartRunDocument } from '../../run/run.generated';
import { GOAL, IDEA, WORK_PACKAGE } from './shop';
import {
  TrialChunkDocument,
  TrialFaultsDocument,
  type TrialTurnFragment,
  TrialTurnsDocument,
} from './trial.generated';

const PATIENCE_MS = 10 * 60_000;
const LOOK_MS = 500;
const ANSWER = 'Choose the simplest thing that makes test.sh pass.';

interface Trial {
  client: Client;
  projectId: string;
  stopping: AbortSignal;
}

export interface TaskResult {
  /** Whether each role's work was of use, by what the engine made of it. */
  worked: Partial<Record<Role, boolean>>;
  /** Why the task did not reach its end. */
  problem: string | null;
  turns: TrialTurnFragment[];
}

export const TASKS = [
  { title: 'Planning a change', perform: planChange },
  { title: 'Drafting and planning a requirement', perform: planRequirement },
  { title: 'Developing and reviewing a chunk', perform: developChunk },
];

async function planChange(trial: Trial): Promise<TaskResult> {
  const { client, projectId } = trial;
  const input = { projectId, goal: GOAL, approval: 'NONE', maxIterations: 2 } as const;
  const { id: runId } = (await client.request(StartRunDocument, { input })).startRun;
  const late = await accompany(trial, async () => (await findRun(client, runId)).endedAt !== null);
  if (late) await client.request(CancelRunDocument, { input: { runId } });
  const { status, summary } = await findRun(client, runId);
  const planner = status === 'COMPLETED';
  return {
    worked: { planner },
    problem: planner ? null : (late ?? summary),
    turns: await turnsOf(client, { runId }),
  };
}

async function planRequirement(trial: Trial): Promise<TaskResult> {
  const { client, projectId } = trial;
  const { id } = (await client.request(AddRequirementDocument, { input: { projectId, source: IDEA } }))
    .result;
  const late = await accompany(trial, async () => {
    const { status } = await findRequirement(client, id);
    return !isStep(status) && !status.startsWith('WAITING');
  });
  const { status, versions, standing, questions } = await findRequirement(client, id);
  const turns = await turnsOf(client, { ownerId: id });
  await client.request(CancelRequirementDocument, { input: { requirementId: id } });
  const worked = {
    intake: versions.length > 0,
    'requirements-review': versions.some(({ approvedBy }) => approvedBy !== null),
    'chunk-planner': status === 'PLANNED',
  };
  const problem = [standing.summary, questions.find((one) => one.status === 'OPEN')?.details]
    .filter(Boolean)
    .join(' ');
  return { worked, problem: status === 'PLANNED' ? null : (late ?? problem), turns };
}

async function developChunk(trial: Trial): Promise<TaskResult> {
  const { client, projectId } = trial;
  const imported = await client.request(ImportWorkPackageDocument, {
    input: { projectId, text: WORK_PACKAGE },
  });
  const { id } = imported.result;
  await client.request(ApproveWorkPackageDocument, { input: { workPackageId: id } });
  const look = async () => (await client.request(TrialChunkDocument, { id })).workPackage?.chunks[0];
  const late = await accompany(trial, async () => ['DONE', 'BLOCKED'].includes((await look())?.status ?? ''));
  const { status, hold } = (await look()) ?? {};
  const turns = await turnsOf(client, { workPackageId: id });
  await client.request(CancelWorkPackageDocument, { input: { workPackageId: id } });
  // Each role is reached only when the one before it has done its part.
  const reached = (role: Role): boolean => turns.some((turn) => turn.role === role);
  const worked = {
    'prompt-synthesizer': reached('developer'),
    developer: reached('qa'),
    qa: status === 'DONE',
  };
  return {
    worked,
    problem: worked.qa ? null : (late ?? [hold?.summary, hold?.details].filter(Boolean).join(' ')),
    turns,
  };
}

/** Stands in for the person until the work has ended. When it takes too long, says so. */
async function accompany(
  { client, stopping }: Trial,
  hasEnded: () => Promise<boolean>,
): Promise<string | null> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    if (await hasEnded()) return null;
    const { questions } = await client.request(QuestionsDocument, { filter: { status: ['OPEN'] } });
    for (const question of questions.nodes) {
      const answer = answerTo(question);
      if (answer)
        await client.request(AnswerQuestionDocument, { input: { questionId: question.id, answer } });
    }
    await sleep(LOOK_MS, undefined, { signal: stopping });
  }
  const { health } = await client.request(TrialFaultsDocument, {});
  const fault = health.find(({ kind, status }) => kind === 'Agent' && status === 'FAILING')?.detail ?? '';
  return `It was not done after ${formatDuration(PATIENCE_MS)}. ${fault}`.trim();
}

/** No one watches, so nothing that needs a person's permission is allowed. */
function answerTo({ kind, topic, options }: QuestionDetailFragment): string | undefined {
  if (kind === 'CLARIFICATION') return ANSWER;
  if (topic === 'requirement_approval') return 'approve';
  if (topic === 'referral') return options.at(-1);
  if (kind === 'PERMISSION') return 'deny';
  return topic === 'plan' || topic === 'step' ? 'reject' : undefined;
}

async function turnsOf(
  client: Client,
  filter: Partial<Record<'runId' | 'ownerId' | 'workPackageId', string>>,
): Promise<TrialTurnFragment[]> {
  return (await client.request(TrialTurnsDocument, filter)).conversations.flatMap(({ turns }) => turns);
}
