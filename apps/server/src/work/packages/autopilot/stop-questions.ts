import {
  allowanceOf,
  extendedBudget,
  keysLeftBehind,
  progressDetails,
  STOP_QUESTIONS,
  titleOf,
  type Stop,
  type StopKind,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../../base/questions/answers.service';
import type { QuestionEntity } from '../../../base/questions/question.entity';
import { QuestionsService, type NewQuestion } from '../../../base/questions/questions.service';
import { CheckpointsService } from '../../../change/checkpoints/checkpoints.service';
import type { Locked } from '../../../platform/journal/lock';
import { ChunksService } from '../chunks.service';
import { PackageControlsService } from '../controls.service';
import { DebtService } from '../debt/debt.service';
import { DefinitionsService } from '../definitions.service';
import { ProjectionsService } from '../projections.service';
import type { WorkPackageEntity } from '../work-package.entity';
import { WorkPackagesService, type PackageChanges } from '../work-packages.service';
import { FinalReviews } from './final-reviews';

/** Keeps one question open for each thing that stops a whole package, and acts on the answers. */
@Injectable()
export class StopQuestions implements OnModuleInit {
  constructor(
    private readonly checkpoints: CheckpointsService,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
    private readonly debt: DebtService,
    private readonly packages: WorkPackagesService,
    private readonly definitions: DefinitionsService,
    private readonly controls: PackageControlsService,
    private readonly reviews: FinalReviews,
    private readonly chunks: ChunksService,
    private readonly projections: ProjectionsService,
  ) {}

  onModuleInit(): void {
    for (const kind of Object.keys(STOP_QUESTIONS) as StopKind[]) {
      this.answers.handle(STOP_QUESTIONS[kind].topic, {
        refresh: async ({ sessionId }) => {
          if (sessionId !== null) await this.checkpoints.take(sessionId);
        },
        apply: (question) => this.apply(kind, question),
      });
    }
  }

  async sync(workPackage: Locked<WorkPackageEntity>, stops: readonly Stop[]): Promise<void> {
    const owner = workPackage.lock;
    const open = (await this.questions.openUnder(owner)).filter(({ topic }) => topic !== 'chunk');
    const isAbout = (question: QuestionEntity, { kind, subject }: Stop): boolean =>
      question.topic === STOP_QUESTIONS[kind].topic && question.subject === subject;
    for (const question of open.filter((one) => !stops.some((stop) => isAbout(one, stop))))
      await this.questions.withdraw(question, 'The package no longer waits for that.');
    for (const { kind, subject, reason } of stops.filter((stop) => !open.some((one) => isAbout(one, stop)))) {
      const { ask, ...form } = STOP_QUESTIONS[kind];
      await this.questions.ask(owner, {
        ...form,
        sessionId: null,
        workPackageId: workPackage.id,
        subject,
        text: `“${titleOf(workPackage.settings.title)}”: ${/[.!?]$/.test(reason) ? reason : `${reason}.`} ${ask}`,
        ...(await this.evidenceFor(kind, workPackage)),
      });
    }
  }

  private async evidenceFor(kind: StopKind, workPackage: WorkPackageEntity): Promise<Partial<NewQuestion>> {
    switch (kind) {
      case 'CLOSE_COMMIT':
        return this.reviews.describe(workPackage);
      case 'REVIEW_BLOCKED':
        return { sessionId: workPackage.reviewSessionId, details: await this.reviews.failures(workPackage) };
      case 'CHOSEN_STOP':
      case 'BUDGET':
      case 'NO_REVIEW':
        return { details: progressDetails(await this.projections.of(workPackage)) };
      // Its text says all, and a fault may keep the package from being read.
      case 'DEBT':
      case 'FAULT':
        return {};
    }
  }

  private async apply(kind: StopKind, question: Locked<QuestionEntity>): Promise<void> {
    if (question.answer === 'cancel') {
      await this.controls.cancel({ workPackageId: question.ownerId });
      return;
    }
    const current = async (): Promise<Locked<WorkPackageEntity>> =>
      question.lock.guard(await this.packages.get(question.ownerId));
    const changes = await this.act(kind, await current(), question);
    const event = { type: 'package.continued', summary: 'It goes on from the answer.' } as const;
    await this.packages.goOn(await current(), changes, event);
  }

  private async act(
    kind: StopKind,
    workPackage: Locked<WorkPackageEntity>,
    question: QuestionEntity,
  ): Promise<PackageChanges> {
    const { answer, subject } = question;
    switch (kind) {
      case 'CHOSEN_STOP':
        return {
          passedStops: [...workPackage.passedStops, ...(JSON.parse(subject) as string[])],
          finishing: answer === 'finish',
          ...(answer === 'finish' && { setAside: keysLeftBehind(await this.chunks.list(workPackage.id)) }),
        };
      case 'BUDGET': {
        const spent = await this.packages.spent(workPackage);
        return { budget: extendedBudget(workPackage.budget, allowanceOf(workPackage.settings), spent) };
      }
      case 'DEBT':
        return this.decideDebt(workPackage, question);
      case 'FAULT':
        return { fault: null };
      case 'NO_REVIEW':
        if (answer !== null && answer !== 'continue') {
          await this.definitions.addRequest(workPackage, answer);
          return {};
        }
        return workPackage.declined === null ? { finishing: false, setAside: [] } : { declined: null };
      case 'REVIEW_BLOCKED':
        await this.reviews.handOver(workPackage);
        return {};
      case 'CLOSE_COMMIT':
        if (answer === 'reject') return { closeRequested: false, finishing: false };
        await this.reviews.land(workPackage, question);
        return { closeRequested: false };
    }
  }

  private async decideDebt(
    { id }: WorkPackageEntity,
    { answer, comment: note, subject: debtId }: QuestionEntity,
  ): Promise<PackageChanges> {
    if (answer === 'resolved') await this.debt.update({ debtId, note, status: 'RESOLVED' });
    else if (answer === 'not blocking') await this.debt.update({ debtId, note, blocking: false });
    else if ((await this.debt.get(debtId)).status === 'OPEN')
      await this.definitions.scheduleDebt({ workPackageId: id, debtId });
    if (answer !== 'make a chunk') return {};

    // Its chunk may be there already, left behind by an early finish.
    const { finishing, setAside } = await this.packages.get(id);
    const others = (await this.chunks.list(id)).filter((chunk) => chunk.debtId !== debtId);
    const behind = keysLeftBehind(others).filter((key) => finishing || setAside.includes(key));
    return { finishing: false, closeRequested: false, setAside: behind };
  }
}
