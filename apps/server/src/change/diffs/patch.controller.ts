import { parseUserValue, shortId } from '@countersign/core';
import { Controller, Get, Param, Query, StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import { DiffsService } from './diffs.service';

const rangeSchema = z.object({ from: z.string().optional(), to: z.string().optional() });

/** A patch is bytes, which GraphQL's strings cannot carry exactly. */
@Controller('sessions')
export class PatchController {
  constructor(private readonly diffs: DiffsService) {}

  @Get(':id/patch')
  async patch(@Param('id') id: string, @Query() query: object): Promise<StreamableFile> {
    const patch = await this.diffs.exportPatch(id, parseUserValue('The query', { ...query }, rangeSchema));
    const disposition = `attachment; filename="${encodeURIComponent(shortId(id))}.patch"`;
    return new StreamableFile(patch, { type: 'text/x-diff', disposition });
  }
}
