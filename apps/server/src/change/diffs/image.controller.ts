import { CountersignError, parseUserValue } from '@countersign/core';
import { Controller, Get, Param, Query, StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import { DiffsService } from './diffs.service';

const querySchema = z.object({ tree: z.string().regex(/^[0-9a-f]{40,64}$/), path: z.string() });

/** Not SVG, which could run an agent's script on our origin. */
const TYPES = new Map([
  ...['png', 'gif', 'webp', 'avif', 'bmp', 'jpeg'].map((kind) => [kind, `image/${kind}`] as const),
  ['jpg', 'image/jpeg'],
  ['ico', 'image/x-icon'],
]);

@Controller('sessions')
export class ImageController {
  constructor(private readonly diffs: DiffsService) {}

  /** An image on one side of a diff. */
  @Get(':id/image')
  async image(@Param('id') id: string, @Query() query: object): Promise<StreamableFile> {
    const { tree, path } = parseUserValue('The query', { ...query }, querySchema);
    const type = TYPES.get(path.toLowerCase().split('.').at(-1) ?? '');
    const content = type && (await this.diffs.bytes(id, tree, path));
    if (content) return new StreamableFile(content, { type });
    throw new CountersignError('NOT_FOUND', 'That tree has no image at that path. Load the diff again.');
  }
}
