import { posix } from 'node:path';
import {
  findSecrets,
  requiredChecks,
  withSessionTrailer,
  type ChangedPath,
  type CheckDefinition,
  type SecretFinding,
} from '@countersign/core';
import { findHooks, type HookSet } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService, type Rules } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { readOnce } from '../../platform/database/batched-reads';
import { digest } from '../../platform/digest';
import { Memo } from '../../platform/memo';
import { DiffsService, type Diff } from '../diffs/diffs.service';

const HOOKS_CHECK = 'commit hooks';
const HOOKS_TIMEOUT_MS = 30 * 60_000;

export interface RequiredCheck extends CheckDefinition {
  kind: 'CHECK' | 'HOOKS';
  /** Names all that decides the result apart from the tree. A validation counts only with the same one. */
  fingerprint: string;
}

/** What the rules in force ask of a session's present changes. */
export interface Assessment {
  project: ProjectEntity;
  rules: Rules;
  diff: Diff;
  checks: RequiredCheck[];
}

export function asRequired(check: CheckDefinition, { config }: Rules): RequiredCheck {
  const fingerprint = digest(check.command, check.report ?? null, config.setup, ...config.copy);
  return { ...check, kind: 'CHECK', fingerprint };
}

export function hooksFingerprint(hooks: HookSet, session: SessionEntity): string {
  return digest(hooks.digest, session.baseCommit, withSessionTrailer(session.commitMessage, session.id));
}

/** Nothing here is stored: it follows from the diff and the target branch, and so cannot go stale. */
@Injectable()
export class AssessmentsService {
  private readonly secretsByDiff = new Memo<SecretFinding[]>(2000);

  constructor(
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly diffs: DiffsService,
    private readonly stores: StoresService,
  ) {}

  async assess(session: SessionEntity): Promise<Assessment> {
    const project = await this.projects.get(session.projectId);
    const rules = await readOnce(`rules ${project.id}`, () => this.rules.inForce(project));
    const diff = await this.diffs.of(session);
    if (rules.fault) return { project, rules, diff, checks: [] };

    const changedPaths = pathsOf(diff, project).map(({ projectPath }) => projectPath);
    const required = requiredChecks(rules.config, { changedPaths, changeType: session.changeType });
    const checks = rules.config.checks
      .filter((check) => required.includes(check) || session.extraChecks?.includes(check.name))
      .map((check) => asRequired(check, rules));
    const hooks = diff.files.length > 0 && (await this.hooksOf(project, diff, session.baseCommit));
    return { project, rules, diff, checks: hooks ? [hooksCheck(hooks, session), ...checks] : checks };
  }

  secrets({ diff: { store, fromTree, toTree } }: Assessment): Promise<SecretFinding[]> {
    return this.secretsByDiff.get(`${fromTree} ${toTree}`, async () => {
      const findings: SecretFinding[] = [];
      for (const [path, lines] of await store.addedLines(fromTree, toTree)) {
        findings.push(...(await findSecrets(path, lines)));
      }
      return findings;
    });
  }

  private hooksOf(project: ProjectEntity, { store }: Diff, baseCommit: string): Promise<HookSet | null> {
    return readOnce(`hooks ${project.id} ${baseCommit}`, async () => {
      const repository = await this.stores.repository(project);
      const location = await readOnce(`hooks ${project.id}`, () => repository.hooks());
      return findHooks({ repository, store, baseCommit, location });
    });
  }
}

/** A rename changes both of its paths. */
export function pathsOf({ files }: Diff, { subdirectory }: ProjectEntity): ChangedPath[] {
  return files
    .flatMap((file) => (file.oldPath === null ? [file.path] : [file.oldPath, file.path]))
    .map((path) => ({ path, projectPath: posix.relative(`/${subdirectory}`, `/${path}`) }));
}

function hooksCheck(hooks: HookSet, session: SessionEntity): RequiredCheck {
  return {
    kind: 'HOOKS',
    name: HOOKS_CHECK,
    command: hooks.names.join(', ') || hooks.directory,
    timeoutMs: HOOKS_TIMEOUT_MS,
    fingerprint: hooksFingerprint(hooks, session),
  };
}
