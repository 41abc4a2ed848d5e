import { isDeepStrictEqual } from 'node:util';
import {
  afterAnswer,
  blockersToWaive,
  briefFor,
  CountersignError,
  decisionIn,
  isClosed,
  nextChunkMove,
  partsOf,
  shortId,
  statusInWords,
  undecidedItems,
  type ChunkDecision,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../../base/questions/answers.service';
import type { SessionEntity } from '../../../base/sessions/session.entity';
import { SessionsService } from '../../../base/sessions/sessions.service';
import { CheckpointsService } from '../../../change/checkpoints/checkpoints.service';
import { ApprovalsService } from '../../../change/review/approvals.service';
import { ChecksService } from '../../../change/validations/checks.service';
import type { Locked } from '../../../platform/journal/lock';
import { ChunkFactsService } from '../chunk-facts.service';
import { ChunksService, type ChunkUpdate } from '../chunks.service';
import { DebtService } from '../debt/debt.service';
import { DefinitionsService } from '../definitions.service';
import type { SendChunkPromptInput } from '../prompt.model';
import { PromptsService } from '../prompts.service';
import type { ChunkEntity, WorkPackageEntity } from '../work-package.entity';
import { WorkPackagesService } from '../work-packages.service';

/** What a person decides about a blocked chunk. */
@Injectable()
export class ChunkDecisions implements OnModuleInit {
  constructor(
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
    private readonly answers: AnswersService,
    private readonly approvals: ApprovalsService,
    private readonly debt: DebtService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly definitions: DefinitionsService,
    private readonly facts: ChunkFactsService,
    private readonly prompts: PromptsService,
  ) {}

  onModuleInit(): void {
    this.answers.handle('chunk', {
      refresh: ({ sessionId }) => this.capture(sessionId),
      apply: async (question) => {
        const chunk = await this.chunks.get(question.ownerId, question.subject);
        await this.decide(
          question.lock.guard(await this.packages.get(question.ownerId)),
          chunk,
          decisionIn(question),
        );
      },
    });
  }

  async sendPrompt(input: SendChunkPromptInput): Promise<WorkPackageEntity> {
    const { id } = await this.packages.get(input.workPackageId);
    await this.capture((await this.chunks.get(id, input.chunkKey)).sessionId);
    return this.packages.withLock(id, async (workPackage) => {
      await this.prompts.preview(input);
      const chunk = await this.chunks.get(id, input.chunkKey);
      if (chunk.status !== 'BLOCKED') {
        const message = `The chunk is ${statusInWords(chunk.status)}, so autopilot sends its prompts. Send one only to a blocked chunk.`;
        throw new CountersignError('CONFLICT', message);
      }
      if (input.kind === 'DEVELOPER' && chunk.brief?.kind !== 'DEVELOP') chunk.brief = briefFor('DEVELOP');
      const answer = input.kind === 'QA' ? 'hand back' : 'guide';
      await this.decide(workPackage, chunk, { answer, comment: null });
      return workPackage;
    });
  }

  /** A person may have worked in the session while it waited. */
  private async capture(sessionId: string | null): Promise<void> {
    if (sessionId !== null && (await this.sessions.get(sessionId)).status === 'OPEN')
      await this.checkpoints.take(sessionId);
  }

  private async decide(
    workPackage: Locked<WorkPackageEntity>,
    chunk: ChunkEntity,
    decision: ChunkDecision,
  ): Promise<void> {
    const { answer, comment } = decision;
    if (answer === 'split') {
      await this.definitions.split(
        workPackage,
        chunk,
        partsOf(chunk.definition, comment, await this.definitions.of(workPackage)),
      );
      return;
    }
    const found = await this.chunks.sessionOf(chunk);
    const session = found?.status === 'OPEN' ? found : null;
    if (session)
      await this.sessions.withLock(session.id, (locked) => this.actOnSession(chunk, locked, decision));
    const { maxAttempts } = workPackage.settings;
    const changes = afterAnswer(chunk, {
      ...decision,
      maxAttempts,
      sessionShortId: session && shortId(session.id),
    });
    const isOwnWork = answer === 'hand back';
    await this.chunks.change(
      workPackage,
      chunk,
      { ...changes, ...(changes.status === 'BACKLOG' && (await this.freshStart(chunk))) },
      {
        role: 'OPERATOR',
        kind: isOwnWork ? 'IMPLEMENTATION' : 'DECISION',
        text: isOwnWork
          ? (comment ?? 'A person handed it in for review.')
          : [answer, comment].filter(Boolean).join(': '),
      },
    );
    await this.packages.goOn(
      workPackage,
      { setAside: workPackage.setAside.filter((key) => key !== chunk.definition.key) },
      { type: 'package.continued', summary: 'It goes on from the answer.' },
    );
  }

  private async actOnSession(
    chunk: ChunkEntity,
    session: Locked<SessionEntity>,
    { answer, comment }: ChunkDecision,
  ): Promise<void> {
    if (session.obstacle) await this.sessions.update(session, { obstacle: null });
    if (answer === 'retry' && chunk.hold?.reason === 'CHECKS_CANNOT_RUN')
      await this.checks.queueRequired(session);
    else if (answer === 'accept') await this.waive(chunk, session, comment);
    else if (answer === 'register' || answer === 'register as blocking' || answer === 'out of scope') {
      const [item] = undecidedItems(await this.facts.closing(chunk, session));
      if (item?.text !== chunk.hold?.details || !item) changedSinceAsked();
      await this.debt.register({
        projectId: session.projectId,
        workPackageId: chunk.workPackageId,
        foundIn: chunk.definition.key,
        kind: item.kind,
        text: item.text,
        blocking: answer === 'register as blocking',
        status: answer === 'out of scope' ? 'OUT_OF_SCOPE' : 'OPEN',
        note: comment,
      });
    }
  }

  /** It covers the content and the blockers that the question showed, and no others. */
  private async waive(
    chunk: ChunkEntity,
    session: Locked<SessionEntity>,
    reason: string | null,
  ): Promise<void> {
    const asked = (await this.chunks.evidence(chunk)).at(-1);
    const { facts } = await this.facts.of(chunk, session);
    const isSame =
      asked?.tree === session.tree &&
      isDeepStrictEqual(nextChunkMove(facts), { move: 'HOLD', hold: chunk.hold });
    if (!isSame) changedSinceAsked();
    const shown = new Set(blockersToWaive(facts).map(({ code }) => code));
    await this.approvals.approve(session, { reason, waives: ({ code }) => shown.has(code) });
  }

  private async freshStart({ workPackageId, definition }: ChunkEntity): Promise<ChunkUpdate> {
    const closed = (await this.chunks.list(workPackageId)).filter(isClosed);
    const dependsOn = definition.dependsOn.filter((key) => !closed.some((one) => one.definition.key === key));
    return { sessionId: null, definition: { ...definition, dependsOn } };
  }
}

function changedSinceAsked(): never {
  const message =
    'The chunk has changed since you were asked. To have it judged as it is now, answer “take over”, then “hand back”.';
  throw new CountersignError('STALE', message);
}
