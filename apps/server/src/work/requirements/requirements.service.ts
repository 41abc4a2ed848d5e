import {
  applyRequirementEvent,
  CountersignError,
  impactLines,
  isStep,
  latestVersion,
  newRequirement,
  QUESTION_TOPICS,
  REQUIREMENT_HAPPENINGS,
  requirementQuestions,
  requirementStanding,
  requirementSummary,
  requirementTitle,
  type RequirementEvent,
  type RequirementStanding,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { AttachmentsService } from '../../agents/attachments/attachments.service';
import { TurnsService } from '../../agents/conversations/turns.service';
import { ProjectsService } from '../../base/projects/projects.service';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { readNewest, type Page } from '../../platform/graphql/paging';
import { requireText } from '../../platform/input';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { eventOf } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { PlannedWork } from './planned-work.service';
import { requirementAggregate, RequirementEntity } from './requirement.entity';
import type { AddRequirementInput, RequirementsArgs } from './requirement.input';

/** A job says only that a requirement may be able to move. Its row says what to do. */
export const REQUIREMENT_QUEUE: Queue<{ requirementId: string }> = { name: 'requirement' };

const LONGEST_SOURCE = 200_000;

/** Reads requirements, and is the only way to change one. */
@Injectable()
export class RequirementsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly jobs: Jobs,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly questions: QuestionsService,
    private readonly turns: TurnsService,
    private readonly attachments: AttachmentsService,
    private readonly work: PlannedWork,
  ) {}

  find(id: string): Promise<RequirementEntity | null> {
    return findByPrefix(this.database.repository(RequirementEntity), id);
  }

  async get(id: string): Promise<RequirementEntity> {
    return (
      (await this.find(id)) ?? notFound('requirement', id, 'List them with `countersign requirement list`.')
    );
  }

  referredBy(runId: string): Promise<RequirementEntity | null> {
    return this.database.repository(RequirementEntity).findOneBy({ runId });
  }

  async list({ filter, ...page }: RequirementsArgs): Promise<Page<RequirementEntity>> {
    const query = this.database.repository(RequirementEntity).createQueryBuilder('requirement');
    if (filter?.projectId) query.andWhere({ projectId: (await this.projects.get(filter.projectId)).id });
    if (filter?.status?.length) query.andWhere("state->>'status' = ANY(:status)", { status: filter.status });
    return readNewest(page, this.config.limits, query);
  }

  async openQuestions({ id }: RequirementEntity): Promise<QuestionEntity[]> {
    const open = await this.questions.open(requirementAggregate(id));
    return open.toSorted((a, b) => a.position - b.position);
  }

  async standing(requirement: RequirementEntity): Promise<RequirementStanding> {
    const questionId = (await this.openQuestions(requirement))[0]?.id ?? null;
    const packages = requirement.state.status === 'PLANNED' ? await this.work.all(requirement) : [];
    return requirementStanding(requirement.state, { requirementId: requirement.id, questionId }, packages);
  }

  /** It needs no agent yet: a missing one becomes a question, and the idea is kept. */
  async add(
    { projectId, source, attachments: files }: AddRequirementInput,
    runId: string | null = null,
  ): Promise<RequirementEntity> {
    requireText(source, 'idea', 'Say what you want, or give a document.');
    if (source.length > LONGEST_SOURCE) {
      const message = `The document has over ${LONGEST_SOURCE} characters. Split it, or commit it and name its path.`;
      throw new CountersignError('BAD_INPUT', message);
    }
    const project = await this.projects.get(projectId);
    const attachments = await (runId === null
      ? this.attachments.accept(project.id, files)
      : this.attachments.of(runId));
    const state = newRequirement(this.redaction.text(source.trim()));
    return this.database.transaction(async () => {
      const values = { projectId: project.id, runId, state, revision: 1, plans: [] };
      const requirement = await insertRecord(this.database.repository(RequirementEntity), values);
      await this.attachments.keep(
        { projectId: project.id, sessionId: null, ownerId: requirement.id },
        attachments,
      );
      await this.announce(requirement, 'ADDED', 'Added it.', { source: state.source, runId });
      return requirement;
    });
  }

  /** A transaction that has the requirement to itself. Its lock comes before a package's. */
  async withLock<T>(id: string, work: (requirement: Locked<RequirementEntity>) => Promise<T>): Promise<T> {
    const fullId = (await this.get(id)).id;
    return this.journal.withLock(requirementAggregate(fullId), async (lock) =>
      work(lock.guard(await this.get(fullId))),
    );
  }

  /** Stores what core makes of the event, and brings the turn, questions and package in line. */
  async apply(requirement: Locked<RequirementEntity>, event: RequirementEvent): Promise<RequirementEntity> {
    const { turnId, revision, plans } = requirement;
    const state = applyRequirementEvent(requirement.state, this.redaction.json(event));
    const link =
      state.status === 'PLANNED' && state.plan ? await this.work.draft(requirement, state.plan) : null;
    await updateRecord(this.database.repository(RequirementEntity), requirement, {
      state: this.redaction.json(state),
      revision: revision + 1,
      turnId: null,
      plans: link ? [...plans, link] : plans,
    });
    if (turnId !== null) await this.turns.cancel(turnId);
    await this.announce(requirement, event.type, REQUIREMENT_HAPPENINGS[event.type], {
      version: latestVersion(state),
      findings: state.findings,
      problem: state.hold?.details ?? state.fault?.problem,
      workPackageId: link?.workPackageId,
    });
    await this.settleQuestions(requirement);
    return requirement;
  }

  async awaitTurn(requirement: Locked<RequirementEntity>, turnId: string): Promise<void> {
    const changes = { turnId, revision: requirement.revision + 1 };
    await updateRecord(this.database.repository(RequirementEntity), requirement, changes);
  }

  wake(requirementId: string): Promise<void> {
    return this.jobs.enqueue(REQUIREMENT_QUEUE, { requirementId });
  }

  private async announce(
    { id, projectId, state }: RequirementEntity,
    verb: RequirementEvent['type'] | 'ADDED',
    happening: string,
    data: Record<string, unknown>,
  ): Promise<void> {
    await this.journal.record(requirementAggregate(id), {
      type: eventOf('requirement', verb),
      summary: `${happening} ${requirementSummary(state)}`,
      data: { projectId, title: requirementTitle(state), status: state.status, ...data },
    });
    if (isStep(state.status)) await this.wake(id);
  }

  private async settleQuestions(requirement: Locked<RequirementEntity>): Promise<void> {
    const { lock, state } = requirement;
    const impact = await this.work.impact(requirement);
    const wanted = requirementQuestions(state, impact ? impactLines(impact) : []);
    for (const open of await this.questions.openUnder(lock)) {
      if (QUESTION_TOPICS[open.topic].asker !== 'REQUIREMENT') continue;
      const index = wanted.findIndex(
        ({ topic, subject }) => topic === open.topic && subject === open.subject,
      );
      if (index === -1) await this.questions.withdraw(open, requirementSummary(state));
      else wanted.splice(index, 1);
    }
    for (const question of wanted) await this.questions.ask(lock, { ...question, sessionId: null });
  }
}
