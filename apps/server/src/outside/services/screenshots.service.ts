import { CountersignError, shortId } from '@countersign/core';
import { takeScreenshot } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { In } from 'typeorm';
import { TurnsService } from '../../agents/conversations/turns.service';
import { recordsOf } from '../../base/sessions/session-records';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord } from '../../platform/database/record.entity';
import { requireBetween } from '../../platform/input';
import { Redaction } from '../../platform/redaction';
import type { Performance } from '../actions/action';
import { ScreenshotEntity } from './screenshot.entity';
import { ServicesService } from './services.service';

@Injectable()
export class ScreenshotsService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly turns: TurnsService,
    private readonly services: ServicesService,
  ) {}

  onModuleInit(): void {
    this.turns.addContext({
      name: 'screenshots',
      select: async ({ role, scope: { sessionId } }) =>
        role === 'qa' && sessionId ? this.presentIds(sessionId) : [],
      render: (ids) => this.describe(ids),
    });
  }

  list(sessionId: string): Promise<ScreenshotEntity[]> {
    return recordsOf(this.database, ScreenshotEntity, sessionId);
  }

  async png(sessionId: string, prefix: string): Promise<Buffer> {
    const screenshots = this.database.repository(ScreenshotEntity);
    const within = { sessionId: (await this.sessions.get(sessionId)).id };
    const { id } =
      (await findByPrefix(screenshots, prefix, within)) ??
      notFound('screenshot of this session', prefix, 'Take one with the screenshot action.');
    return (await screenshots.findOneOrFail({ where: { id }, select: { id: true, png: true } })).png;
  }

  async take({ session: { id: sessionId, tree }, values, controls }: Performance): Promise<ScreenshotEntity> {
    const { service = '', path = '' } = values;
    if (!path.startsWith('/')) {
      throw new CountersignError('BAD_INPUT', 'The path must be a page of the service, such as /cart.');
    }
    const [width = 0, height = 0] = ['width', 'height'].map((side) =>
      requireBetween(Math.round(Number(values[side])), side, 200, 4000),
    );
    // Not every service reloads, and one that shows older files would be false evidence.
    const { readyUrl } = await this.services.start(
      { sessionId, name: service },
      (known) => known.tree !== tree,
    );
    const png = await takeScreenshot({ url: new URL(readyUrl.origin + path), width, height }, controls);
    if ((await this.checkpoints.take(sessionId)).tree !== tree) {
      throw new CountersignError(
        'STALE',
        'Files changed while it was taken. Request it again, and have git ignore what the service writes.',
      );
    }
    return this.sessions.withLock(sessionId, async () => {
      const shown = { service, path: this.redaction.text(path), tree, width, height };
      const screenshot = await insertRecord(this.database.repository(ScreenshotEntity), {
        ...shown,
        sessionId,
        png,
      });
      await this.sessions.record(sessionId, {
        type: 'screenshot.taken',
        summary: `Took a screenshot of ${service} at ${shown.path}`,
        data: { ...shown, screenshotId: screenshot.id },
      });
      return screenshot;
    });
  }

  private async presentIds(sessionId: string): Promise<string[]> {
    const { tree } = await this.sessions.get(sessionId);
    return (await recordsOf(this.database, ScreenshotEntity, sessionId))
      .filter((one) => one.tree === tree)
      .map(({ id }) => id);
  }

  private async describe(ids: readonly string[]): Promise<string> {
    const screenshots = await this.database.repository(ScreenshotEntity).findBy({ id: In([...ids]) });
    return [
      'Countersign took these screenshots of the tree under review. If you have the tool view_screenshot, look at them.',
      ...screenshots.map(
        ({ id, service, path, width, height }) =>
          `- ${shortId(id)}: ${service} at ${JSON.stringify(path)}, ${width}×${height}`,
      ),
    ].join('\n');
  }
}
