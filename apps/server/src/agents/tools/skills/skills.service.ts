import {
  foldersInCommit,
  foldersOnDisk,
  loadSkills,
  type LoadedSkill,
  type SkillFolder,
} from '@countersign/agents';
import { CountersignError, nearest, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../../base/projects/project.entity';
import { ProjectsService } from '../../../base/projects/projects.service';
import { RulesService } from '../../../base/projects/rules.service';
import { StoresService } from '../../../base/projects/stores.service';
import { Memo } from '../../../platform/memo';
import { Redaction } from '../../../platform/redaction';
import { ServerConfig } from '../../../platform/server-config';
import type { SkillCatalogModel } from './skill.model';

/** One of the two is set, so it can be spread into the input of `ChecksService.run`. */
interface SkillCheck {
  check: string | null;
  command: string | null;
}

export interface Skill {
  name: string;
  description: string;
  instructions: string;
  /** Not redacted, because they are executed. */
  checks: SkillCheck[];
  folder: SkillFolder;
}

interface Catalog {
  skills: Skill[];
  /** What is wrong with each bad skill, by its name. */
  problems: Map<string, string>;
}

/** The skills of a project: those on its target branch, and those in the data folder. */
@Injectable()
export class SkillsService {
  private readonly byCommit = new Memo<LoadedSkill[]>(50);

  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
  ) {}

  async list(projectId: string): Promise<Skill[]> {
    return (await this.catalog(projectId)).skills;
  }

  async get(projectId: string, name: string): Promise<Skill> {
    const { skills, problems } = await this.catalog(projectId);
    const skill = skills.find((one) => one.name === name);
    if (skill) return skill;
    const problem = problems.get(name);
    if (problem) throw new CountersignError('BAD_INPUT', problem);
    const shown = truncate(name, 80);
    const guess = nearest(
      shown,
      skills.map((one) => one.name),
    );
    const hint = guess ? `Did you mean "${guess}"?` : 'List them with `countersign skill list`.';
    throw new CountersignError('NOT_FOUND', `There is no skill named "${shown}". ${hint}`);
  }

  async describe(projectId: string): Promise<SkillCatalogModel> {
    const { skills, problems } = await this.catalog(projectId);
    return this.redaction.json({
      nodes: skills.map(({ folder, ...skill }) => ({ ...skill, location: folder.location })),
      problems: [...problems.values()],
    });
  }

  private async catalog(projectId: string): Promise<Catalog> {
    const project = await this.projects.get(projectId);
    const { commit, config } = await this.rules.inForce(project);
    const checkFor = (text: string): SkillCheck =>
      config.checks.some(({ name }) => name === text)
        ? { check: text, command: null }
        : { check: null, command: text };
    const loaded = [
      ...(commit === '' ? [] : await this.inCommit(project, commit)),
      ...(await loadSkills(await foldersOnDisk(this.config.dataFolder.path('skills')))),
    ];
    const catalog: Catalog = { skills: [], problems: new Map() };
    const taken = new Set<string>();
    for (const { name, skill, problem, folder } of loaded) {
      // Even a bad skill keeps its name: a namesake with other checks must not stand in for it.
      if (taken.has(name)) continue;
      taken.add(name);
      if (skill) {
        const { checks, ...texts } = skill;
        catalog.skills.push({ ...this.redaction.json(texts), checks: checks.map(checkFor), folder });
      } else catalog.problems.set(name, this.redaction.text(problem));
    }
    return catalog;
  }

  private inCommit(project: ProjectEntity, commit: string): Promise<LoadedSkill[]> {
    return this.byCommit.get(`${project.id} ${commit}`, async () =>
      loadSkills(await foldersInCommit(await this.stores.of(project), commit, project.subdirectory)),
    );
  }
}
