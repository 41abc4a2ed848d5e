import path from 'node:path';
import {
  CountersignError,
  decodeUserFile,
  nearestFolder,
  parseProjectConfig,
  RULES_FILES,
  type Evidence,
  type ProjectConfig,
} from '@countersign/core';
import { foldersWithRules, readProjectRules, Repository, type Preparation } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { readOnce } from '../../platform/database/batched-reads';
import { Memo } from '../../platform/memo';
import { Redaction } from '../../platform/redaction';
import type { ProjectEntity } from './project.entity';
import type { ProjectRulesModel } from './project.model';
import { isLost, StoresService } from './stores.service';

export interface Rules {
  /** The commit of the target branch that they were read from; empty when the branch cannot be read. */
  commit: string;
  /** Where they stand, from the repository's root. Their paths start there, and their commands run there. */
  folder: string;
  source: 'FILE' | 'DETECTED';
  text: string | null;
  /** Empty when there is a fault. */
  config: ProjectConfig;
  fault: Evidence['rulesFault'];
}

/** Where work is to land. A session is one. */
interface Aim {
  targetBranch: string;
  rulesBranch?: string | null;
}

/** Countersign makes these branches, and what agents wrote lands on them. */
export const OWN_BRANCHES = 'countersign/';

/** For a target that a caller names. Only its package lands work on a package's branch. */
export function requireUsersBranch(branch: string): string {
  if (!branch.startsWith(OWN_BRANCHES)) return branch;
  throw new CountersignError(
    'BAD_INPUT',
    `Countersign manages ${branch} itself, so it cannot be a target. Choose one of your own branches.`,
  );
}

export function preparationFor({ url, root }: ProjectEntity, { config, folder }: Rules): Preparation {
  return { config, sourceDirectory: url === null ? path.join(root, folder) : null, subdirectory: folder };
}

/** The way from the project's folder to that of the rules. */
export function wayToRules({ subdirectory }: ProjectEntity, { folder }: Rules): string {
  return path.posix.relative(`/${subdirectory}`, `/${folder}`);
}

export function requireReadable<Read extends Pick<Rules, 'fault'>>(rules: Read): Read {
  if (!rules.fault) return rules;
  throw new CountersignError('BAD_INPUT', `${rules.fault.message} ${rules.fault.nextAction}`);
}

/** Rules come from the target branch and never from a workspace, so a session cannot change its own judge. */
@Injectable()
export class RulesService {
  private readonly byFolder = new Memo<Rules>(1000);
  private readonly foldersByCommit = new Memo<ReadonlySet<string>>(200);

  constructor(
    private readonly stores: StoresService,
    private readonly redaction: Redaction,
  ) {}

  /** The project's own rules, as they are now on its target branch, or on a session's. */
  inForce(project: ProjectEntity, { targetBranch, rulesBranch }: Aim = project): Promise<Rules> {
    const branch =
      rulesBranch ?? (targetBranch.startsWith(OWN_BRANCHES) ? project.targetBranch : targetBranch);
    return readOnce(`rules ${project.id} ${branch}`, async () => {
      try {
        return await this.at(project, await this.stores.recentHead(project, branch));
      } catch (error) {
        const isGone = error instanceof CountersignError && error.code === 'NOT_FOUND';
        if (isGone && !isLost(project) && branch !== project.targetBranch) {
          const gone = new CountersignError(
            'NOT_FOUND',
            `This session lands on ${branch}, which ${project.root} no longer has.`,
          );
          return unreadable(
            '',
            project.subdirectory,
            gone,
            'Bring that branch back, or choose another with `countersign session target SESSION BRANCH`.',
          );
        }
        const nextAction = isGone ? 'Or put it back as it was.' : 'Mend that, then try again.';
        return unreadable('', project.subdirectory, error, nextAction);
      }
    });
  }

  /** Those of the nearest rules file at or above the project's folder; with none, they are detected there. */
  async at(project: ProjectEntity, commit: string): Promise<Rules> {
    const { subdirectory } = project;
    const above = subdirectory && nearestFolder(await this.foldersAt(project, commit), subdirectory);
    return this.inFolder(project, commit, above ?? subdirectory);
  }

  inFolder(project: ProjectEntity, commit: string, folder: string): Promise<Rules> {
    return this.byFolder.get(`${commit} ${folder}`, async () => {
      const store = await this.stores.of(project);
      try {
        return { ...(await readProjectRules(store, commit, folder)), commit, folder, fault: null };
      } catch (error) {
        if (!(error instanceof CountersignError) || error.code !== 'BAD_INPUT') throw error;
        const file = path.posix.join(folder, 'countersign.yml');
        return unreadable(commit, folder, error, `Correct ${file} and commit it on the target branch.`);
      }
    });
  }

  /** The folders that have a rules file. */
  foldersAt(project: ProjectEntity, commit: string): Promise<ReadonlySet<string>> {
    return this.foldersByCommit.get(commit, async () =>
      foldersWithRules(await this.stores.of(project), commit),
    );
  }

  async describe(project: ProjectEntity): Promise<ProjectRulesModel> {
    const rules = await this.inForce(project);
    return this.redaction.json({
      source: rules.source,
      setup: rules.config.setup,
      checks: rules.config.checks,
      error: rules.fault && `${rules.fault.message} ${rules.fault.nextAction}`,
      notice: rules.fault || project.url !== null ? null : await uncommittedNotice(project, rules),
    });
  }
}

function unreadable(commit: string, folder: string, error: unknown, nextAction: string): Rules {
  if (!(error instanceof CountersignError)) throw error;
  const fault = { message: error.message, nextAction };
  return { commit, folder, source: 'FILE', text: null, config: parseProjectConfig(''), fault };
}

async function uncommittedNotice(project: ProjectEntity, rules: Rules): Promise<string | null> {
  const lines = (text: string | null): string | undefined => text?.replaceAll('\r\n', '\n').trim();
  const files = [project.subdirectory, rules.folder].flatMap((folder) =>
    RULES_FILES.map((name) => ({ name, file: path.posix.join(folder, name) })),
  );
  for (const { name, file } of files) {
    const own = await Repository.at(project.root).readWorkingFile(file);
    if (own === null) continue;
    if (lines(decodeUserFile(own)) === lines(rules.text)) return null;
    return `Your copy of ${name} is not committed on ${project.targetBranch}, so it is not in force. Commit it there to use it.`;
  }
  return null;
}
