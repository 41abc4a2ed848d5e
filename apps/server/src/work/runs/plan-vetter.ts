import {
  commandRisk,
  CountersignError,
  isAgentStep,
  parsePlan,
  plannedStep,
  refusePlan,
  type PlanDocument,
  type PlannedStep,
  type RiskLevel,
  type StepDocument,
  type StepEffect,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SkillsService } from '../../agents/tools/skills/skills.service';
import { ToolsService } from '../../agents/tools/tools.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import { AgentsService } from '../../base/settings/agents.service';
import { ServerConfig } from '../../platform/server-config';
import type { RunEntity } from './run.entity';

/** A valid plan that is not stored yet. Nothing in it is redacted. */
export interface Draft {
  document: PlanDocument;
  steps: PlannedStep[];
  risks: RiskLevel[];
}

/** Holds a plan, whoever wrote it, against the project's real tools and skills. */
@Injectable()
export class PlanVetter {
  constructor(
    private readonly config: ServerConfig,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly tools: ToolsService,
    private readonly skills: SkillsService,
    private readonly agents: AgentsService,
  ) {}

  /** BAD_INPUT lists the faults. */
  async vet(
    { projectId, targetBranch }: Pick<RunEntity, 'projectId' | 'targetBranch'>,
    given: unknown,
    reproduces: boolean,
  ): Promise<Draft> {
    const document = parsePlan(given, { maxSteps: this.config.limits.stepsPerPlan, reproduces });
    const project = await this.projects.get(projectId);
    const { config } = await this.rules.inForce(project, {
      targetBranch: targetBranch ?? project.targetBranch,
    });
    const faults: string[] = [];
    const steps: PlannedStep[] = [];
    for (const step of document.steps) {
      const { problems, request } = await this.examine(projectId, step);
      faults.push(...problems.map((problem) => `Step "${step.id}": ${problem}`));
      steps.push(plannedStep(step, request, config.protected));
    }
    refusePlan(faults);
    const rated = document.reproduction ? [...steps, commandRisk(document.reproduction)] : steps;
    return { document, steps, risks: rated.map(({ risk }) => risk) };
  }

  private async examine(
    projectId: string,
    step: StepDocument,
  ): Promise<{ problems: string[]; request: StepEffect | null }> {
    const { tool, skill, input } = step;
    try {
      if (skill) await this.skills.get(projectId, skill);
      const agent = tool && typeof input['agent'] === 'string' ? input['agent'] : null;
      if (isAgentStep(step)) await this.agents.require('developer', agent);
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      return { problems: [error.message], request: null };
    }
    return tool ? this.tools.vet(projectId, tool, input) : { problems: [], request: null };
  }
}
