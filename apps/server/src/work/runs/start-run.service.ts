import {
  type Attachment,
  CountersignError,
  defaultIterations,
  hasRunEnded,
  inheritedLimits,
  parseBudget,
  pick,
  planAsJson,
  shortId,
  statusInWords,
  titleOf,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { AttachmentsService } from '../../agents/attachments/attachments.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireReadable, requireUsersBranch, RulesService } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { AgentsService } from '../../base/settings/agents.service';
import { StartService } from '../../change/lifecycle/start.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { requireBetween, requireText } from '../../platform/input';
import { Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { requireVersion } from '../../platform/versions';
import { FactGoals } from './fact-goals';
import { PlanVetter, type Draft } from './plan-vetter';
import { PlansService } from './plans.service';
import { ownerOfRun, RunEntity } from './run.entity';
import type { ExecuteRunInput, StartRunInput } from './run.input';
import { RunsService } from './runs.service';

const DRIVER = 'run';
const DEFAULT_PARALLEL_STEPS = 4;

type Settings = Pick<
  RunEntity,
  | 'projectId'
  | 'targetBranch'
  | 'goal'
  | 'mode'
  | 'approval'
  | 'dryRun'
  | 'agent'
  | 'model'
  | 'effort'
  | 'maxIterations'
  | 'maxParallelSteps'
  | 'budget'
>;

/** A request that has passed every check, so that storing it cannot fail halfway. */
interface Accepted {
  settings: Settings;
  attachments: Attachment[];
  draft: Draft | null;
  sourceRunId: string | null;
  isFact: boolean;
  /** More to write in the run's first transaction. */
  alongside?: (run: RunEntity) => Promise<void>;
}

@Injectable()
export class StartRunService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly sessionStart: StartService,
    private readonly agents: AgentsService,
    private readonly attachments: AttachmentsService,
    private readonly runs: RunsService,
    private readonly plans: PlansService,
    private readonly vetter: PlanVetter,
    private readonly facts: FactGoals,
  ) {}

  async start(input: StartRunInput, alongside?: Accepted['alongside']): Promise<RunEntity> {
    const accepted = { ...(await this.accept(input, null)), alongside };
    return input.dryRun ? this.insert(accepted, null) : this.inNewSession(accepted);
  }

  /** Starts a new run on an earlier one's plan. It takes over the session that a PLAN run has left unused. */
  async execute({ runId, mode, plan, version, ...options }: ExecuteRunInput): Promise<RunEntity> {
    const source = await this.runs.get(runId);
    const stored = await this.plans.latest(source.id);
    if (!hasRunEnded(source.status) || !stored) {
      const cause = hasRunEnded(source.status)
        ? 'has no plan to execute'
        : `is still ${statusInWords(source.status)}`;
      const message = `Run ${shortId(source.id)} ${cause}. See it with \`countersign run show ${shortId(source.id)}\`.`;
      throw new CountersignError('CONFLICT', message);
    }
    requireVersion('The plan', stored.version, version);
    const isSameAgent = (options.agent ?? source.agent) === source.agent;
    const input = {
      ...inheritedLimits(source, { ...options, mode }),
      projectId: source.projectId,
      targetBranch: source.targetBranch,
      goal: source.goal,
      mode: mode ?? (stored.reproduction === null ? 'ORCHESTRATE' : 'DEBUG'),
      plan: plan ?? planAsJson(this.plans.exact(stored)),
      agent: options.agent ?? source.agent,
      model: options.model ?? (isSameAgent ? source.model : null),
      effort: options.effort ?? (isSameAgent ? source.effort : null),
      attachments: options.attachments,
      dryRun: false,
    };
    const accepted = await this.accept(input, source.id);
    return (await this.inUnusedSession(accepted, source)) ?? this.inNewSession(accepted);
  }

  /** Starts an ended run anew, as it was first started. */
  async retry(runId: string): Promise<RunEntity> {
    const source = await this.runs.get(runId);
    if (!hasRunEnded(source.status)) {
      const message = `Run ${shortId(source.id)} is still ${statusInWords(source.status)}. Wait for its end, or cancel it.`;
      throw new CountersignError('CONFLICT', message);
    }
    const [first] = await this.plans.list(source.id);
    const input = {
      ...pick(source, ['projectId', 'targetBranch', 'goal', 'mode', 'approval', 'dryRun', 'agent']),
      ...pick(source, ['model', 'effort', 'maxIterations', 'maxParallelSteps']),
      budget: source.allowance,
      plan: first?.source === 'USER' ? planAsJson(this.plans.exact(first)) : null,
    };
    const accepted = {
      ...(await this.accept(input, null)),
      attachments: await this.attachments.of(source.id),
    };
    return source.dryRun ? this.insert(accepted, null) : this.inNewSession(accepted);
  }

  private async accept(input: StartRunInput, sourceRunId: string | null): Promise<Accepted> {
    const { mode, approval, dryRun, plan = null } = input;
    const project = await this.projects.get(input.projectId);
    const settings = {
      projectId: project.id,
      targetBranch: input.targetBranch ?? project.targetBranch,
      goal: this.redaction.text(
        requireText(input.goal, 'goal', 'Say what is wanted, such as "Fix the login form".'),
      ),
      mode,
      approval,
      dryRun,
      ...(await this.agents.choose(mode === 'AGENT' ? 'developer' : 'planner', input)),
      maxIterations: requireBetween(input.maxIterations ?? defaultIterations(mode), 'maxIterations', 1, 100),
      maxParallelSteps: requireBetween(
        input.maxParallelSteps ?? DEFAULT_PARALLEL_STEPS,
        'maxParallelSteps',
        1,
        64,
      ),
      budget: parseBudget(input.budget),
    };
    if (mode === 'AGENT' && (dryRun || plan !== null)) {
      const message =
        'AGENT mode works without a plan, so it takes none and has no dry run. Choose another mode.';
      throw new CountersignError('BAD_INPUT', message);
    }
    if (input.targetBranch != null)
      await this.stores.branchHead(project, requireUsersBranch(input.targetBranch));
    requireReadable(await this.rules.inForce(project, settings));
    const draft = plan === null ? null : await this.vetter.vet(settings, plan, mode === 'DEBUG');
    const isFact = draft === null && this.facts.isOne(settings.goal);
    // In DEBUG a given plan only reproduces the failure, and the fix still needs a planner.
    const needsAgent = !isFact && (draft === null || (mode === 'DEBUG' && !dryRun));
    if (needsAgent || settings.agent !== null) {
      await this.agents.require(mode === 'AGENT' ? 'developer' : 'planner', settings.agent);
    }
    const attachments = [
      ...(sourceRunId === null ? [] : await this.attachments.of(sourceRunId)),
      ...(await this.attachments.accept(project.id, input.attachments)),
    ];
    return { settings, attachments, draft, sourceRunId, isFact };
  }

  private async inUnusedSession(
    accepted: Accepted,
    { sessionId, status }: RunEntity,
  ): Promise<RunEntity | null> {
    if (sessionId === null || status !== 'PLANNED') return null;
    return this.sessions.withLock(sessionId, async (session) => {
      const isUnused = session.status === 'OPEN' && (await this.runs.ofSession(sessionId)).length === 1;
      return isUnused ? this.insert(accepted, sessionId) : null;
    });
  }

  private async inNewSession(accepted: Accepted): Promise<RunEntity> {
    const { projectId, targetBranch, goal: prompt } = accepted.settings;
    let runId = '';
    const { id: sessionId } = await this.sessionStart.start(
      { projectId, targetBranch, prompt },
      { alongside: async (session) => (runId = (await this.insert(accepted, session.id)).id) },
    );
    if (accepted.isFact) await this.facts.endSession(sessionId);
    return this.runs.get(runId);
  }

  private insert(
    { settings, attachments, draft, sourceRunId, isFact, alongside }: Accepted,
    sessionId: string | null,
  ): Promise<RunEntity> {
    return this.database.transaction(async () => {
      const run = await insertRecord(this.database.repository(RunEntity), {
        ...settings,
        sessionId,
        sourceRunId,
        allowance: settings.budget,
        status: 'QUEUED',
        phase: draft ? 'PROPOSE' : settings.mode === 'AGENT' ? 'WORK' : 'PLAN',
        paused: false,
        overBudget: false,
        wasReferred: false,
        iteration: 0,
        observations: [],
        replyFaults: [],
        wakes: 0,
        workedMs: 0,
        workingSince: new Date(),
      });
      await this.attachments.keep({ projectId: run.projectId, sessionId, ownerId: run.id }, attachments);
      await this.runs.record(run, {
        type: 'run.started',
        summary: `Started a run in ${settings.mode.toLowerCase()} mode: ${titleOf(settings.goal)}`,
        data: { ...settings },
      });
      await alongside?.(run);
      if (isFact) return this.facts.endRun(run);
      if (sessionId !== null) await this.sessions.setDriver(sessionId, DRIVER);
      if (draft)
        await this.journal.withLock(ownerOfRun(run), (lock) =>
          this.plans.add(lock.guard(run), draft, 'USER'),
        );
      await this.runs.invalidate(run.id);
      await this.runs.wake(run.id);
      return run;
    });
  }
}
