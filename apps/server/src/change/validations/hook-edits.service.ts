import { CountersignError, hasEnded } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import { ChecksService } from './checks.service';
import type { ValidationEntity } from './validation.entity';

const MOST_ROUNDS = 2;

/** What a commit hook rewrites becomes a checkpoint, so that the result is what gets checked and approved. */
@Injectable()
export class HookEditsService {
  constructor(
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
  ) {}

  /** `finish` records the validation's result, as a failure when it is given a reason. */
  adopt(
    validation: ValidationEntity,
    tree: string,
    finish: (error?: string) => Promise<void>,
  ): Promise<void> {
    return this.workspaces.hold(validation.sessionId, async (held) => {
      if (hasEnded(held.session.status) || (await this.checkpoints.capture(held)).tree !== validation.tree) {
        await finish();
        return;
      }
      const latest = (await this.checkpoints.list(validation.sessionId)).slice(-MOST_ROUNDS);
      if (latest.every((checkpoint) => checkpoint.kind === 'HOOKS')) {
        await finish('They keep changing files. A hook must leave its own output alone.');
        return;
      }
      try {
        await this.checkpoints.moveTo(held, tree, {
          kind: 'HOOKS',
          description: 'Edits by the commit hooks',
          // In one transaction, so that no one sees the new tree without its checks under way.
          alongside: async (_, session) => {
            await this.checks.queueRequired(session);
            await finish();
          },
        });
      } catch (error) {
        if (!(error instanceof CountersignError)) throw error;
        await finish(error.message);
      }
    });
  }
}
