import { Controller, Get, Param, StreamableFile } from '@nestjs/common';
import { ScreenshotsService } from './screenshots.service';

@Controller('sessions')
export class ScreenshotsController {
  constructor(private readonly screenshots: ScreenshotsService) {}

  @Get(':id/screenshots/:screenshotId')
  async png(@Param('id') id: string, @Param('screenshotId') screenshotId: string): Promise<StreamableFile> {
    return new StreamableFile(await this.screenshots.png(id, screenshotId), { type: 'image/png' });
  }
}
