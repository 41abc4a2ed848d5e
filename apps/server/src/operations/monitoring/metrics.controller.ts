import { Controller, Get, StreamableFile } from '@nestjs/common';
import { MetricsService } from './metrics.service';

@Controller('metrics')
export class MetricsController {
  constructor(private readonly metrics: MetricsService) {}

  @Get()
  async scrape(): Promise<StreamableFile> {
    const type = 'text/plain; version=0.0.4; charset=utf-8';
    return new StreamableFile(Buffer.from(await this.metrics.text()), { type });
  }
}
