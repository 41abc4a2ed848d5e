import path from 'node:path';
import {
  CountersignError,
  decodeUserFile,
  parseProjectConfig,
  type Evidence,
  type ProjectConfig,
} from '@countersign/core';
import { readProjectRules, Repository, RULES_FILES, type Preparation } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { Memo } from '../../platform/memo';
import { Redaction } from '../../platform/redaction';
import type { ProjectEntity } from './project.entity';
import type { ProjectRulesModel } from './project.model';
import { StoresService } from './stores.service';

export interface Rules {
  /** The commit of the target branch that they were read from; empty when the branch cannot be read. */
  commit: string;
  source: 'FILE' | 'DETECTED';
  text: string | null;
  /** Empty when there is a fault. */
  config: ProjectConfig;
  fault: Evidence['rulesFault'];
}

export function preparationFor(project: ProjectEntity, { config }: Rules): Preparation {
  return {
    config,
    sourceDirectory: project.url === null ? project.path : null,
    subdirectory: project.subdirectory,
  };
}

export function requireReadable(rules: Rules): Rules {
  if (!rules.fault) return rules;
  throw new CountersignError('BAD_INPUT', `${rules.fault.message} ${rules.fault.nextAction}`);
}

/** Rules come from the target branch and never from a workspace, so a session cannot change its own judge. */
@Injectable()
export class RulesService {
  private readonly byCommit = new Memo<Rules>(200);

  constructor(
    private readonly stores: StoresService,
    private readonly redaction: Redaction,
  ) {}

  async inForce(project: ProjectEntity): Promise<Rules> {
    try {
      return await this.at(project, await this.stores.recentHead(project, project.targetBranch));
    } catch (error) {
      return unreadable(
        '',
        error,
        `Bring back ${project.targetBranch} in ${project.root}, or give the project another target branch.`,
      );
    }
  }

  at(project: ProjectEntity, commit: string): Promise<Rules> {
    return this.byCommit.get(`${project.id} ${commit}`, async () => {
      const store = await this.stores.of(project);
      try {
        return { ...(await readProjectRules(store, commit, project.subdirectory)), commit, fault: null };
      } catch (error) {
        if (!(error instanceof CountersignError) || error.code !== 'BAD_INPUT') throw error;
        return unreadable(commit, error, `Correct countersign.yml and commit it on ${project.targetBranch}.`);
      }
    });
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

function unreadable(commit: string, error: unknown, nextAction: string): Rules {
  if (!(error instanceof CountersignError)) throw error;
  const fault = { message: error.message, nextAction };
  return { commit, source: 'FILE', text: null, config: parseProjectConfig(''), fault };
}

async function uncommittedNotice(project: ProjectEntity, rules: Rules): Promise<string | null> {
  const lines = (text: string | null): string | undefined => text?.replaceAll('\r\n', '\n').trim();
  for (const name of RULES_FILES) {
    const own = await Repository.at(project.root).readWorkingFile(
      path.posix.join(project.subdirectory, name),
    );
    if (own === null) continue;
    if (lines(decodeUserFile(own)) === lines(rules.text)) return null;
    return `Your copy of ${name} is not committed on ${project.targetBranch}, so it is not in force. Commit it there to use it.`;
  }
  return null;
}
