import { isUnderWay } from '@countersign/core';
import { setupKey } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { preparationFor, RulesService, type Rules } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { ValidationQueue } from './validation-queue';
import type { ValidationEntity } from './validation.entity';
import { ValidationsService } from './validations.service';

export const DEFAULT_TIMEOUT_MS = 30 * 60_000;

/** Runs `copy` and `setup` in a workspace. That is a validation, and so has a record, live output and a time limit. */
@Injectable()
export class SetupService {
  constructor(
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly validations: ValidationsService,
    private readonly queue: ValidationQueue,
  ) {}

  /** Null when the project has nothing to prepare. */
  async run(sessionId: string): Promise<ValidationEntity | null> {
    const session = await this.sessions.get(sessionId);
    const project = await this.projects.get(session.projectId);
    const rules = await this.rules.inForce(project);
    if (!needsPreparing(rules)) return null;
    const key = await setupKey(await this.stores.of(project), session.tree, preparationFor(project, rules));
    return this.sessions.withLock(session.id, async (present) => {
      requireOpen(present);
      const latest = await this.validations.latestSetup(present.id);
      return latest && isUnderWay(latest.status) ? latest : this.add(present, rules, key);
    });
  }

  /** Runs it again when its inputs, such as a lockfile, have changed. Call it under the session's lock. */
  async renew(session: SessionEntity, rules: Rules, key: string): Promise<void> {
    if (!needsPreparing(rules)) return;
    const latest = await this.validations.latestSetup(session.id);
    if (latest?.setupKey !== key && !isUnderWay(latest?.status ?? null)) await this.add(session, rules, key);
  }

  private async add(
    session: SessionEntity,
    { config, commit: rulesCommit }: Rules,
    key: string,
  ): Promise<ValidationEntity> {
    const { id: sessionId, projectId, commit, tree, baseCommit } = session;
    await this.sessions.update(session, {
      copiedPaths: [...new Set([...session.copiedPaths, ...config.copy])],
    });
    return this.queue.add({
      sessionId,
      projectId,
      commit,
      tree,
      baseCommit,
      rulesCommit,
      kind: 'SETUP',
      check: null,
      command: config.setup ?? `copy ${config.copy.join(' ')}`,
      timeoutMs: DEFAULT_TIMEOUT_MS,
      fingerprint: key,
      setupKey: key,
    });
  }
}

function needsPreparing({ config }: Rules): boolean {
  return config.setup !== null || config.copy.length > 0;
}
