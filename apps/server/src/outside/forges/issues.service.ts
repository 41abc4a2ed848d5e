import { type ForgeIssue, issueGoal, parseIssueNumber } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import { ProjectsService, projectAggregate } from '../../base/projects/projects.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { Journal } from '../../platform/journal/journal';
import { WorkPackagesService } from '../../work/packages/work-packages.service';
import type { RequirementEntity } from '../../work/requirements/requirement.entity';
import type { AddRequirementInput } from '../../work/requirements/requirement.input';
import { RequirementsService } from '../../work/requirements/requirements.service';
import type { RunEntity } from '../../work/runs/run.entity';
import type { StartRunInput } from '../../work/runs/run.input';
import { RunsService } from '../../work/runs/runs.service';
import { StartRunService } from '../../work/runs/start-run.service';
import { IssueEntity } from './issue.entity';

/** The work that an issue has become. A run may refer its goal to a requirement, whose package ends in a session. */
export interface IssueWork {
  run: RunEntity | null;
  requirement: RequirementEntity | null;
  session: SessionEntity | null;
}

type Started = Pick<IssueEntity, 'runId' | 'requirementId' | 'problem'>;

const NUMBER_FOR_SESSION = `
  SELECT number FROM issues
  WHERE run_id IN (SELECT id FROM runs WHERE session_id = $1)
     OR EXISTS (
       SELECT FROM requirements
       WHERE (requirements.id = issues.requirement_id OR requirements.run_id = issues.run_id) AND plans @> $2
     )`;

/** Starts work from a forge's issues, and knows which work belongs to which. */
@Injectable()
export class IssuesService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly forges: ForgesService,
    private readonly starter: StartRunService,
    private readonly runs: RunsService,
    private readonly requirements: RequirementsService,
    private readonly packages: WorkPackagesService,
  ) {}

  /** `issue` is as a person typed it, or as the forge gave it. The input's goal is added to its text. */
  async startRun(issue: string | ForgeIssue, input: StartRunInput): Promise<RunEntity> {
    const found = await this.read(input.projectId, issue);
    const request = Object.assign({}, input, { goal: issueGoal(found, input.goal) });
    return this.starter.start(request, async ({ id, projectId, dryRun }) => {
      if (!dryRun) await this.record(projectId, found, { runId: id, requirementId: null, problem: null });
    });
  }

  async addRequirement(issue: string | ForgeIssue, input: AddRequirementInput): Promise<RequirementEntity> {
    const found = await this.read(input.projectId, issue);
    return this.database.transaction(async () => {
      const requirement = await this.requirements.add(
        Object.assign({}, input, { source: issueGoal(found, input.source) }),
      );
      await this.record(requirement.projectId, found, {
        runId: null,
        requirementId: requirement.id,
        problem: null,
      });
      return requirement;
    });
  }

  find(url: string): Promise<IssueEntity | null> {
    return this.database.repository(IssueEntity).findOneBy({ url });
  }

  unsettled(projectId: string): Promise<IssueEntity[]> {
    return this.database.repository(IssueEntity).findBy({ projectId, isSettled: false });
  }

  /** Does nothing when other work has been started from the issue since it was read. */
  async update(
    { id, runId, requirementId }: IssueEntity,
    { progress, isSettled }: Pick<IssueEntity, 'progress' | 'isSettled'>,
  ): Promise<void> {
    await this.database.query(
      `UPDATE issues SET progress = $4, is_settled = $5
       WHERE id = $1 AND run_id IS NOT DISTINCT FROM $2 AND requirement_id IS NOT DISTINCT FROM $3`,
      [id, runId, requirementId, progress, isSettled],
    );
  }

  /** Starting again from an issue moves its row, and with it our one comment, to the new work. */
  record(projectId: string, { url, number }: ForgeIssue, started: Started): Promise<void> {
    return this.journal.withLock(projectAggregate(projectId), async (lock) => {
      const [issues, known] = [this.database.repository(IssueEntity), await this.find(url)];
      const values = { ...started, projectId, isSettled: false };
      await (known ? updateRecord(issues, known, values) : insertRecord(issues, { ...values, url, number }));
      const summary =
        started.problem === null
          ? `Started work on issue #${number}.`
          : `Could not start work on issue #${number}. ${started.problem}`;
      await this.journal.record(lock, { type: 'issue.taken', summary, data: { url, ...started } });
    });
  }

  async workOf({ runId, requirementId }: IssueEntity): Promise<IssueWork> {
    const run = runId === null ? null : await this.runs.get(runId);
    const requirement = run
      ? await this.requirements.referredBy(run.id)
      : requirementId === null
        ? null
        : await this.requirements.find(requirementId);
    const plan = requirement?.plans.at(-1);
    const sessionId = requirement
      ? plan && (await this.packages.get(plan.workPackageId)).reviewSessionId
      : run?.sessionId;
    return { run, requirement, session: sessionId ? await this.sessions.find(sessionId) : null };
  }

  async numberFor({ id, workPackageId }: SessionEntity): Promise<number | null> {
    const [row] = await this.database.query<{ number: number }>(NUMBER_FOR_SESSION, [
      id,
      JSON.stringify([{ workPackageId }]),
    ]);
    return row?.number ?? null;
  }

  private async read(projectId: string, issue: string | ForgeIssue): Promise<ForgeIssue> {
    if (typeof issue !== 'string') return issue;
    const link = await this.forges.requireLink(await this.projects.get(projectId));
    return link.issues.get(parseIssueNumber(issue, link.url));
  }
}
