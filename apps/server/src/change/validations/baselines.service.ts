import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { Lock } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { SurroundingsService } from './surroundings.service';
import { preparedBy, ValidationQueue, type ValidationOrder } from './validation-queue';
import type { ValidationEntity } from './validation.entity';
import { deciding, ValidationsService } from './validations.service';

/** Tries a failed check on the base, to tell a change that broke it from a target that was red already. */
@Injectable()
export class BaselinesService {
  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly validations: ValidationsService,
    private readonly queue: ValidationQueue,
    private readonly surroundings: SurroundingsService,
  ) {}

  async orderFor(failed: ValidationEntity): Promise<ValidationOrder | null> {
    if (failed.kind !== 'CHECK') return null;
    const { sessionId, projectId, check, timeoutMs, baseCommit, rulesCommit, rulesFolder, fingerprint } =
      failed;
    const project = await this.projects.get(projectId);
    const store = await this.stores.of(project);
    const tree = await store.treeOf(baseCommit);
    if (tree === failed.tree) return null;
    return {
      sessionId,
      projectId,
      kind: 'BASELINE',
      check,
      command: failed.sealedCommand === null ? failed.command : this.redaction.unseal(failed.sealedCommand),
      timeoutMs,
      commit: baseCommit,
      baseCommit,
      fingerprint,
      ...(await preparedBy(await this.rules.inFolder(project, rulesCommit, rulesFolder), {
        project,
        store,
        tree,
      })),
    };
  }

  /** Once for each base. */
  async add(lock: Lock, order: ValidationOrder): Promise<void> {
    const earlier = await this.surroundings.counting(
      await this.validations.list(order.sessionId, ['BASELINE']),
    );
    const known = deciding(earlier, order.tree, order.fingerprint, order.check ?? '');
    if (known?.status !== 'FAILED') await this.queue.add(lock, order);
  }
}
