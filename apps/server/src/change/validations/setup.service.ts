import { posix } from 'node:path';
import { isUnderWay } from '@countersign/core';
import { setupKey } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { preparationFor, RulesService, wayToRules, type Rules } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import type { Locked } from '../../platform/journal/lock';
import { SurroundingsService } from './surroundings.service';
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
    private readonly surroundings: SurroundingsService,
  ) {}

  /** Null when the project has nothing to prepare. */
  async run(sessionId: string): Promise<ValidationEntity | null> {
    const session = await this.sessions.get(sessionId);
    const project = await this.projects.get(session.projectId);
    const rules = await this.rules.inForce(project, session);
    if (!needsPreparing(rules)) return null;
    const key = await setupKey(await this.stores.of(project), session.tree, preparationFor(project, rules));
    return this.sessions.withLock(session.id, async (present) => {
      requireOpen(present);
      const latest = await this.validations.latestSetup(present.id);
      return latest && isUnderWay(latest.status) ? latest : this.add(present, project, rules, key);
    });
  }

  /** Runs it again when its inputs, such as a lockfile or a toolchain, have changed. */
  async renew(
    session: Locked<SessionEntity>,
    project: ProjectEntity,
    rules: Rules,
    key: string,
  ): Promise<void> {
    if (!needsPreparing(rules)) return;
    const latest = await this.validations.latestSetup(session.id);
    const isCurrent = latest?.setupKey === key && (await this.surroundings.counting([latest])).length > 0;
    if (!isCurrent && !isUnderWay(latest?.status ?? null)) await this.add(session, project, rules, key);
  }

  private async add(
    session: Locked<SessionEntity>,
    project: ProjectEntity,
    rules: Rules,
    key: string,
  ): Promise<ValidationEntity> {
    const { id: sessionId, projectId, commit, tree, baseCommit } = session;
    const { config, commit: rulesCommit, folder: rulesFolder } = rules;
    const copied = config.copy.map((entry) => posix.join(wayToRules(project, rules), entry));
    await this.sessions.update(session, {
      copiedPaths: [...new Set([...session.copiedPaths, ...copied])],
    });
    return this.queue.add(session.lock, {
      sessionId,
      projectId,
      commit,
      tree,
      baseCommit,
      rulesCommit,
      rulesFolder,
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
