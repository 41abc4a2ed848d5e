import { isDeepStrictEqual } from 'node:util';
import {
  CHUNK_TRANSITIONS,
  CountersignError,
  handoff,
  holdQuestion,
  isClosed,
  listOf,
  statusInWords,
  titleOf,
  transition,
  truncate,
  type CheckResult,
  type ChunkDefinition,
  type Content,
  type NewEvidence,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { eventOf } from '../../platform/journal/events';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { DebtService } from './debt/debt.service';
import { ChunkEntity, ChunkEvidenceEntity, type WorkPackageEntity } from './work-package.entity';
import { packageAggregate, WorkPackagesService } from './work-packages.service';

export type ChunkUpdate = Partial<Omit<ChunkEntity, 'id'>>;

/** `content` defaults to the session's present one. The failures among `results` go into its question. */
export type Noted = NewEvidence & { turnId?: string; content?: Content; results?: CheckResult[] };

export type Provenance = Pick<ChunkEntity, 'origin'> &
  Partial<Pick<ChunkEntity, 'emergencyReason' | 'debtId' | 'splitFrom' | 'guidance'>>;

const IN_BACKLOG = { status: 'BACKLOG', attempts: 0, attemptLimit: 0, researched: false } as const;

/** Keeps the chunks, their evidence, and one question for each that is blocked. */
@Injectable()
export class ChunksService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly questions: QuestionsService,
    private readonly debt: DebtService,
    private readonly packages: WorkPackagesService,
  ) {}

  list(workPackageId: string): Promise<ChunkEntity[]> {
    return rowsWith(this.database.repository(ChunkEntity), 'workPackageId', workPackageId, { rank: 'ASC' });
  }

  async get(workPackageId: string, key: string): Promise<ChunkEntity> {
    const chunks = await this.list(workPackageId);
    const chunk = chunks.find(({ definition }) => definition.key === key);
    if (chunk) return chunk;
    const keys = listOf(
      chunks.map(({ definition }) => definition.key),
      15,
    );
    throw new CountersignError(
      'NOT_FOUND',
      `The package has no chunk "${truncate(key, 60)}". It has ${keys}.`,
    );
  }

  ofSession(sessionId: string): Promise<ChunkEntity | null> {
    return this.database.repository(ChunkEntity).findOneBy({ sessionId });
  }

  async sessionOf({ sessionId }: ChunkEntity): Promise<SessionEntity | null> {
    return sessionId === null ? null : this.sessions.get(sessionId);
  }

  evidence({ id }: ChunkEntity): Promise<ChunkEvidenceEntity[]> {
    return rowsWith(this.database.repository(ChunkEvidenceEntity), 'chunkId', id, { position: 'ASC' });
  }

  async questionOf({ workPackageId, definition }: ChunkEntity): Promise<QuestionEntity | null> {
    const open = await this.questions.open(packageAggregate(workPackageId), 'chunk');
    return open.find(({ subject }) => subject === definition.key) ?? null;
  }

  /** Makes the rows match the definitions, and says whether a chunk is new. */
  async save(
    { id: workPackageId }: WorkPackageEntity,
    definitions: readonly ChunkDefinition[],
    provenance: Provenance,
  ): Promise<boolean> {
    const repository = this.database.repository(ChunkEntity);
    const added = new Map(definitions.map((definition, rank) => [definition.key, { definition, rank }]));
    for (const chunk of await this.list(workPackageId)) {
      const next = added.get(chunk.definition.key);
      added.delete(chunk.definition.key);
      requireChangeable(chunk, next?.definition);
      if (next) await updateRecord(repository, chunk, next);
      else await repository.delete({ id: chunk.id });
      if (!next && chunk.debtId !== null) await this.debt.settle(chunk.debtId);
    }
    for (const next of added.values())
      await insertRecord(repository, { ...IN_BACKLOG, guidance: [], ...provenance, ...next, workPackageId });
    return added.size > 0;
  }

  /** The only way to change a chunk's state, and always with its reason. */
  async change(
    workPackage: Locked<WorkPackageEntity>,
    chunk: ChunkEntity,
    changes: ChunkUpdate,
    { results = [], ...why }: Noted,
  ): Promise<void> {
    const { key } = chunk.definition;
    const { status: from } = chunk;
    const { status: to = from } = changes;
    const status = to === from ? from : transition(CHUNK_TRANSITIONS, `The chunk ${key}`, from, to);
    await updateRecord(this.database.repository(ChunkEntity), chunk, {
      ...this.redaction.json(changes),
      ...(isClosed({ status }) && { hold: null, brief: null, turn: null }),
      status,
    });
    const session = await this.sessionOf(chunk);
    await this.addEvidence(chunk, why, session);
    await this.packages.record(workPackage, {
      type: status === from ? 'chunk.changed' : eventOf('chunk', status),
      summary: `${key}, ${statusInWords(status)}: ${titleOf(why.text)}`,
      data: { chunkKey: key, sessionId: chunk.sessionId, role: why.role, attempt: chunk.attempts },
    });
    if (changes.hold !== undefined || isClosed(chunk)) await this.ask(workPackage, chunk, session, results);
    if (isClosed(chunk) && chunk.debtId !== null) await this.debt.settle(chunk.debtId);
  }

  async cancelRemaining(workPackage: Locked<WorkPackageEntity>, text: string): Promise<void> {
    for (const chunk of await this.list(workPackage.id)) {
      if (!isClosed(chunk)) await this.change(workPackage, chunk, { status: 'CANCELLED' }, handoff(text));
      else if (chunk.debtId !== null) await this.debt.settle(chunk.debtId);
    }
  }

  private async addEvidence(
    chunk: ChunkEntity,
    { content, ...noted }: Noted,
    session: Content | null,
  ): Promise<void> {
    const { baseCommit = null, tree = null } = content ?? session ?? {};
    await insertRecord(this.database.repository(ChunkEvidenceEntity), {
      ...this.redaction.json(noted),
      chunkId: chunk.id,
      attempt: chunk.attempts,
      baseCommit,
      tree,
    });
  }

  private async ask(
    workPackage: Locked<WorkPackageEntity>,
    chunk: ChunkEntity,
    session: SessionEntity | null,
    results: readonly CheckResult[],
  ): Promise<void> {
    const earlier = await this.questionOf(chunk);
    if (earlier)
      await this.questions.withdraw(
        workPackage.lock.guard(earlier),
        `The chunk is now ${statusInWords(chunk.status)}.`,
      );
    if (!chunk.hold) return;
    const question = holdQuestion(
      workPackage.settings.title,
      chunk.definition.key,
      chunk.hold,
      session?.status === 'OPEN',
      results,
    );
    await this.questions.ask(workPackage.lock, {
      ...question,
      sessionId: chunk.sessionId,
      workPackageId: workPackage.id,
    });
  }
}

/** Evidence was gathered against a definition, so that stays. Its dependencies no longer matter. */
function requireChangeable(
  { definition, status, attempts, sessionId }: ChunkEntity,
  next?: ChunkDefinition,
): void {
  const hasBegun = attempts > 0 || sessionId !== null;
  const isSame = next && isDeepStrictEqual({ ...next, dependsOn: [] }, { ...definition, dependsOn: [] });
  if (isSame || (!hasBegun && (next || status === 'BACKLOG'))) return;
  const message = `The chunk ${definition.key} has left the backlog, so it cannot be changed or removed. Keep it as it is, and add a chunk for the difference.`;
  throw new CountersignError('CONFLICT', message);
}
