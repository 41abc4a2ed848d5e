import { machine, type } from 'node:os';
import { readInstructionFiles } from '@countersign/agents';
import { briefing, type InstructionFile, standardHeading, withStandards } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { RolesService } from '../../base/roles/roles.service';
import { sandboxRules } from '../../base/sandbox/sandbox-rules';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import { Memo } from '../../platform/memo';

/** What every role is told of the repository. It comes from where the rules do, so no session can change it. */
@Injectable()
export class Briefings {
  private readonly files = new Memo<InstructionFile[]>(50);

  constructor(
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly roles: RolesService,
    private readonly sessions: SessionsService,
    private readonly sandbox: SandboxService,
  ) {}

  /** The role's instructions, followed by all that they do not hold yet. */
  async after(
    instructions: string,
    { projectId, sessionId }: WorkScope,
    seenCommit: string | null,
  ): Promise<string> {
    const project = await this.projects.get(projectId);
    const session = sessionId === null ? undefined : await this.sessions.get(sessionId);
    // Work with no session sees its target branch itself, which need not be the project's.
    const rules = await (!session && seenCommit
      ? this.rules.at(project, seenCommit)
      : this.rules.inForce(project, session));
    // With its target branch gone, a session still has the commit that it began from.
    const commit = rules.commit || session?.baseCommit;
    if (!commit) return instructions;
    const { subdirectory: folder } = project;
    const files = await this.files.get(`${commit} ${folder}`, async () =>
      readInstructionFiles(await this.stores.of(project), commit, folder),
    );
    const standards = (await this.roles.standards(project, commit)).filter(
      ({ name }) => !instructions.includes(standardHeading(name)),
    );
    const facts = {
      folder,
      files,
      checks: rules.config.checks,
      system: `${type().replace('Darwin', 'macOS')} on ${machine()}`,
      sandbox: sandboxRules((await this.sandbox.status()).state === 'ON', rules),
    };
    return `${withStandards(instructions, standards)}\n\n${briefing(facts)}`;
  }
}
