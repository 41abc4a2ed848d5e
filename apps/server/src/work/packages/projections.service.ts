import {
  chunkSummary,
  packageBundle,
  pick,
  renderPackage,
  strayFiles,
  type BundleFile,
  type CheckOutcome,
  type ChunkOutcome,
  type ChunkProjection,
  type PackageProjection,
  type WorkSummary,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { DiffsService } from '../../change/diffs/diffs.service';
import { GateService } from '../../change/gate/gate.service';
import { ReviewsService, waivedCodes } from '../../change/review/reviews.service';
import { ValidationsService } from '../../change/validations/validations.service';
import { UndoService } from '../../record/undo/undo.service';
import { ChunkFactsService } from './chunk-facts.service';
import { ChunksService } from './chunks.service';
import { DebtService } from './debt/debt.service';
import { DefinitionsService } from './definitions.service';
import { OutcomesService } from './outcomes.service';
import type { ChunkEntity, WorkPackageEntity } from './work-package.entity';
import { WorkPackagesService } from './work-packages.service';

const NO_WORK = {
  commit: null,
  notes: null,
  files: [],
  strayFiles: [],
  checks: [],
  waived: [],
  verdict: null,
};
const QUESTIONS_SHOWN = 50;

/** Reads everything that is reported about a package into core's one projection. */
@Injectable()
export class ProjectionsService {
  /** One query asks for several reports, all on the same object. */
  private readonly shown = new WeakMap<WorkPackageEntity, Promise<PackageProjection>>();

  constructor(
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly diffs: DiffsService,
    private readonly validations: ValidationsService,
    private readonly questions: QuestionsService,
    private readonly reviews: ReviewsService,
    private readonly gate: GateService,
    private readonly debt: DebtService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly definitions: DefinitionsService,
    private readonly facts: ChunkFactsService,
    private readonly undos: UndoService,
    private readonly outcomes: OutcomesService,
  ) {}

  of(workPackage: WorkPackageEntity): Promise<PackageProjection> {
    const projection = this.shown.get(workPackage) ?? this.read(workPackage);
    this.shown.set(workPackage, projection);
    return projection;
  }

  async bundle(workPackage: WorkPackageEntity): Promise<BundleFile[]> {
    return packageBundle(await this.of(workPackage), renderPackage(await this.definitions.of(workPackage)));
  }

  async summaryOf(chunk: ChunkEntity): Promise<WorkSummary> {
    const debt = await this.debt.concerning(await this.packages.get(chunk.workPackageId));
    return chunkSummary(await this.ofChunk(chunk), { debt });
  }

  /** Its own, its agents' and its final review's. */
  async openQuestions({ id }: WorkPackageEntity): Promise<QuestionEntity[]> {
    return (
      await this.questions.list({ filter: { workPackageId: id, status: ['OPEN'] }, first: QUESTIONS_SHOWN })
    ).nodes;
  }

  async ofChunk(chunk: ChunkEntity): Promise<ChunkProjection> {
    return this.readChunk(chunk, (await this.outcomes.of(chunk.workPackageId)).outcomeOf(chunk));
  }

  private async readChunk(chunk: ChunkEntity, outcome: ChunkOutcome): Promise<ChunkProjection> {
    const state = { ...pick(chunk, ['definition', 'status', 'attempts', 'hold']), outcome };
    const evidence = (await this.chunks.evidence(chunk)).map((one) =>
      pick(one, ['attempt', 'role', 'kind', 'text', 'verdict', 'baseCommit', 'tree']),
    );
    const session = await this.chunks.sessionOf(chunk);
    if (!session) return { ...state, ...NO_WORK, evidence };
    const facts = await this.facts.closing(chunk, session);
    const { files } = await this.diffs.of(session);
    return {
      ...state,
      commit: session.landedCommit,
      notes: facts.notes,
      files: files.map((file) => pick(file, ['path', 'additions', 'deletions'])),
      strayFiles: strayFiles(facts),
      checks: await this.checksOf(session),
      waived: waivedCodes((await this.reviews.inForce(session))?.waivers ?? []),
      verdict: facts.verdict,
      evidence,
    };
  }

  private async read(workPackage: WorkPackageEntity): Promise<PackageProjection> {
    const { id, projectId, settings, status, branch, paused, stopReason, reviewSessionId } = workPackage;
    const chunks: ChunkProjection[] = [];
    const { delivery, heldOn, outcomeOf } = await this.outcomes.of(id);
    for (const chunk of await this.chunks.list(id))
      chunks.push(await this.readChunk(chunk, outcomeOf(chunk)));
    const debt = await this.debt.concerning(workPackage);
    const questions = await this.openQuestions(workPackage);
    return {
      id,
      title: settings.title,
      status,
      branch,
      targetBranch: workPackage.targetBranch ?? (await this.projects.get(projectId)).targetBranch,
      delivery,
      heldOn,
      paused,
      stopReason,
      openQuestions: settings.openQuestions,
      chunks,
      debt: debt.map((one) => pick(one, ['kind', 'text', 'blocking', 'status', 'foundIn'])),
      questions: questions.map((one) => pick(one, ['id', 'text', 'options', 'needsComment'])),
      review:
        reviewSessionId === null
          ? null
          : await this.ofReview(workPackage, await this.sessions.get(reviewSessionId)),
    };
  }

  private async ofReview(
    { status }: WorkPackageEntity,
    session: SessionEntity,
  ): Promise<PackageProjection['review']> {
    const blockers = status === 'IN_REVIEW' ? await this.gate.blockers(session) : [];
    return {
      sessionId: session.id,
      status: session.status,
      commit: session.landedCommit,
      undoId: session.status === 'REVERTED' ? ((await this.undos.undoOf(session.id))?.id ?? null) : null,
      checks: await this.checksOf(session),
      blockers: blockers.map(({ nature, message, nextAction, waivable, blocksCompletion }) => ({
        message,
        nextAction,
        needsWork: !waivable && (blocksCompletion || nature === 'OBSTACLE'),
      })),
    };
  }

  private async checksOf(session: SessionEntity): Promise<CheckOutcome[]> {
    const onTree = (await this.validations.list(session.id, ['CHECK', 'HOOKS'])).filter(
      ({ tree }) => tree === session.tree,
    );
    return [...new Map(onTree.map(({ check, status }) => [check, { name: check ?? '', status }])).values()];
  }
}
