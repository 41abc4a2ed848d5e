import { posix } from 'node:path';
import {
  BUILT_IN_PROMPTS,
  decodeUserText,
  PROMPTED_ROLES,
  promptedRole,
  ROLES_FOLDER,
  STANDARDS_FOLDER,
  withStandards,
  type PromptedRole,
  type Standard,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Memo } from '../../platform/memo';
import { Redaction } from '../../platform/redaction';
import type { ProjectEntity } from '../projects/project.entity';
import { ProjectsService } from '../projects/projects.service';
import { StoresService } from '../projects/stores.service';
import type { RolePromptModel, RolePromptsArgs } from './role.model';

interface MarkdownFile {
  name: string;
  path: string;
  text: string;
}

/** Prompts and standards come from the target branch, so no session can change what its roles are told. */
@Injectable()
export class RolesService {
  private readonly folders = new Memo<MarkdownFile[]>(200);

  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
  ) {}

  async instructions(projectId: string, role: PromptedRole): Promise<string> {
    return (await this.promptOf(await this.projects.get(projectId), role)).instructions;
  }

  standards(project: ProjectEntity, commit: string): Promise<Standard[]> {
    return this.read(project, commit, STANDARDS_FOLDER);
  }

  async list({ projectId, role }: RolePromptsArgs): Promise<RolePromptModel[]> {
    const project = await this.projects.get(projectId);
    const roles = role ? [promptedRole(role, 'in the query')] : PROMPTED_ROLES;
    return Promise.all(roles.map((one) => this.promptOf(project, one)));
  }

  private async promptOf(project: ProjectEntity, role: PromptedRole): Promise<RolePromptModel> {
    const commit = await this.stores.branchHead(project, project.targetBranch);
    const standards = await this.standards(project, commit);
    // Every file is looked at, so that a misspelt override is never passed over in silence.
    const [override] = (await this.read(project, commit, ROLES_FOLDER)).filter(
      ({ name }) => promptedRole(name, `in ${ROLES_FOLDER} on ${project.targetBranch}`) === role,
    );
    return {
      role,
      overrideFile: override?.path ?? null,
      standards: standards.map(({ name }) => name),
      instructions: this.redaction.text(withStandards(override?.text ?? BUILT_IN_PROMPTS[role], standards)),
    };
  }

  private read(project: ProjectEntity, commit: string, folder: string): Promise<MarkdownFile[]> {
    return this.folders.get(`${project.id} ${commit} ${folder}`, async () => {
      const store = await this.stores.of(project);
      const directory = posix.join(project.subdirectory, folder);
      const files: MarkdownFile[] = [];
      for (const fileName of await store.listDirectory(commit, directory)) {
        const name = /^(?!readme\.)(.+)\.md$/i.exec(fileName)?.[1];
        const file = name && (await store.readFile(commit, posix.join(directory, fileName)));
        if (file)
          files.push({
            name,
            path: posix.join(folder, fileName),
            text: decodeUserText(fileName, file.content),
          });
      }
      return files;
    });
  }
}
