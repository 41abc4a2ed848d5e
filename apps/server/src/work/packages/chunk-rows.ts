import { isDeepStrictEqual } from 'node:util';
import { type ChunkDefinition, CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { ChunksService } from './chunks.service';
import { DebtService } from './debt/debt.service';
import { ChunkEntity, type WorkPackageEntity } from './work-package.entity';

export type Provenance = Pick<ChunkEntity, 'origin'> &
  Partial<Pick<ChunkEntity, 'emergencyReason' | 'debtId'>>;

const IN_BACKLOG = { status: 'BACKLOG', attempts: 0, attemptLimit: 0, researched: false } as const;

/** Keeps a row for each chunk that a package defines. */
@Injectable()
export class ChunkRows {
  constructor(
    private readonly database: Database,
    private readonly debt: DebtService,
    private readonly chunks: ChunksService,
  ) {}

  /** Makes the rows match the definitions, and says whether a chunk is new. */
  async save(
    { id: workPackageId }: WorkPackageEntity,
    definitions: readonly ChunkDefinition[],
    provenance: Provenance,
  ): Promise<boolean> {
    const repository = this.database.repository(ChunkEntity);
    const added = new Map(definitions.map((definition, rank) => [definition.key, { definition, rank }]));
    for (const chunk of await this.chunks.list(workPackageId)) {
      const next = added.get(chunk.definition.key);
      added.delete(chunk.definition.key);
      requireChangeable(chunk, next?.definition);
      if (next) await updateRecord(repository, chunk, next);
      else await repository.delete({ id: chunk.id });
      if (!next && chunk.debtId !== null) await this.debt.settle(chunk.debtId, 'OPEN');
    }
    for (const next of added.values())
      await insertRecord(repository, { ...IN_BACKLOG, ...provenance, ...next, workPackageId, guidance: [] });
    return added.size > 0;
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
