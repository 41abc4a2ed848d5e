import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Invalidations } from '../../platform/live/invalidations';
import { OutputWriter, type OutputChunk } from './output-writer';
import { OutputChunkEntity, type OutputStream, type ValidationEntity } from './validation.entity';
import type { OutputPage } from './validation.model';

const PAGE_LENGTH = 512 * 1024;

@Injectable()
export class OutputService {
  constructor(
    private readonly database: Database,
    private readonly invalidations: Invalidations,
  ) {}

  /** Drops what an interrupted attempt wrote. Offsets go on from there, so a reader misses nothing. */
  async writerFor(validationId: string): Promise<OutputWriter> {
    const start = await this.end(validationId);
    await this.database.repository(OutputChunkEntity).delete({ validationId });
    return new OutputWriter(start, (chunks, version) => this.save(validationId, chunks, version));
  }

  /** One stream, or both in order. */
  async text(validation: ValidationEntity, stream?: OutputStream): Promise<string> {
    const chunks = await this.database.repository(OutputChunkEntity).find({
      where: { validationId: sourceOf(validation), ...(stream && { stream }) },
      order: { endOffset: 'ASC' },
    });
    return chunks.map((chunk) => chunk.text).join('');
  }

  async page(validation: ValidationEntity, offset: number): Promise<OutputPage> {
    const chunks = await this.database.query<{ text: string; endOffset: number }>(
      `WITH rest AS NOT MATERIALIZED (SELECT * FROM validation_output WHERE validation_id = $1 AND end_offset > $2)
       SELECT text, end_offset AS "endOffset" FROM rest
       WHERE end_offset <= (SELECT min(end_offset) FROM rest) + $3 ORDER BY end_offset`,
      [sourceOf(validation), offset, PAGE_LENGTH],
    );
    const nextOffset = chunks.at(-1)?.endOffset ?? offset;
    const text = chunks.map((chunk) => chunk.text).join('');
    return {
      text: text.slice(Math.max(0, text.length - (nextOffset - offset))),
      nextOffset,
      hasMore: nextOffset < (await this.end(sourceOf(validation))),
    };
  }

  private async end(validationId: string): Promise<number> {
    return (await this.database.repository(OutputChunkEntity).maximum('endOffset', { validationId })) ?? 0;
  }

  private async save(id: string, chunks: readonly OutputChunk[], version: number): Promise<void> {
    await this.database.query(
      `INSERT INTO validation_output (validation_id, end_offset, stream, text)
       SELECT $1, * FROM unnest($2::integer[], $3::text[], $4::text[]) ON CONFLICT DO NOTHING`,
      [
        id,
        chunks.map((chunk) => chunk.endOffset),
        chunks.map((chunk) => chunk.stream),
        chunks.map((chunk) => chunk.text),
      ],
    );
    await this.invalidations.publish({ kind: 'validation', id, version });
  }
}

function sourceOf(validation: ValidationEntity): string {
  return validation.reusedFromId ?? validation.id;
}
