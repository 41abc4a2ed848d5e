import { Injectable } from '@nestjs/common';
import { OutputWriter } from '../../change/validations/output-writer';
import type { OutputPage } from '../../change/validations/validation.model';
import { Database } from '../../platform/database/database';
import { Invalidations } from '../../platform/live/invalidations';

const PAGE_LENGTH = 512 * 1024;

/** What a step prints while it runs. */
@Injectable()
export class StepOutputService {
  constructor(
    private readonly database: Database,
    private readonly invalidations: Invalidations,
  ) {}

  writerFor(stepId: string): OutputWriter {
    return new OutputWriter(0, async (chunks, version) => {
      await this.database.query(
        `INSERT INTO run_step_output (step_id, end_offset, text)
         SELECT $1, * FROM unnest($2::integer[], $3::text[]) ON CONFLICT DO NOTHING`,
        [stepId, chunks.map((chunk) => chunk.endOffset), chunks.map((chunk) => chunk.text)],
      );
      await this.invalidations.publish({ kind: 'step', id: stepId, version });
    });
  }

  async page(stepId: string, offset: number): Promise<OutputPage> {
    const chunks = await this.database.query<{ text: string; endOffset: number; end: number }>(
      `WITH rest AS NOT MATERIALIZED (SELECT * FROM run_step_output WHERE step_id = $1 AND end_offset > $2)
       SELECT text, end_offset AS "endOffset", (SELECT max(end_offset) FROM rest) AS "end" FROM rest
       WHERE end_offset <= (SELECT min(end_offset) FROM rest) + $3 ORDER BY end_offset`,
      [stepId, offset, PAGE_LENGTH],
    );
    const { endOffset: nextOffset, end } = chunks.at(-1) ?? { endOffset: offset, end: offset };
    const text = chunks.map((chunk) => chunk.text).join('');
    return {
      text: text.slice(Math.max(0, text.length - (nextOffset - offset))),
      nextOffset,
      hasMore: nextOffset < end,
    };
  }
}
