import { registrySecrets, copiedSecrets } from '@countersign/workspace';
import { Redactor, secretsInEnvironment } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Redaction } from '../../platform/redaction';
import { ProjectEntity } from '../projects/project.entity';
import { ProjectsService } from '../projects/projects.service';
import { preparationFor, RulesService, type Rules } from '../projects/rules.service';
import { passedOn } from '../sandbox/rules-wishes';
import { SessionsService } from './sessions.service';

interface Known {
  secrets: string[];
  ofServer: Redactor;
  redactor: Redactor;
}

/** The one redactor of each project: it knows the server's secrets, and those in the files that `copy` brings in. */
@Injectable()
export class ProjectSecrets {
  /** A value stays known after its file has changed, since a workspace may hold the older copy. */
  private readonly byProject = new Map<string, Known>();

  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
  ) {}

  /** `inUse`: the rules whose copies the work can meet. The same object serves until it has more to know. */
  async redactorOf(project: ProjectEntity, inUse: readonly Rules[]): Promise<Redactor> {
    // A `copy` that cannot be read brings nothing in, and is reported by setup.
    const read = (rules: Rules): Promise<string[]> =>
      copiedSecrets(preparationFor(project, rules)).catch(() => []);
    const found = [
      ...(await Promise.all(inUse.map(read))).flat(),
      ...registrySecrets(),
      ...inUse.flatMap(passedSecrets),
    ];
    const { ofServer } = this.redaction;
    const known = this.byProject.get(project.id);
    const secrets = [...new Set([...(known?.secrets ?? []), ...found])];
    if (known?.ofServer === ofServer && known.secrets.length === secrets.length) return known.redactor;
    const redactor = ofServer.withSecrets(secrets);
    this.byProject.set(project.id, { secrets, ofServer, redactor });
    return redactor;
  }

  /** All that the work stores or sends goes through the project's redactor. */
  async within<T>(
    { projectId, sessionId }: { projectId: string; sessionId: string | null },
    work: () => T | Promise<T>,
  ): Promise<T> {
    const project = await this.projects.get(projectId);
    const session = sessionId === null ? undefined : await this.sessions.get(sessionId);
    return this.redaction.within(
      await this.redactorOf(project, [await this.rules.inForce(project, session)]),
      work,
    );
  }

  async withinSession<T>(sessionId: string, work: () => Promise<T>): Promise<T> {
    const { id, projectId } = await this.sessions.get(sessionId);
    return this.within({ projectId, sessionId: id }, work);
  }
}

/** However harmless their variables sound. */
function passedSecrets(rules: Rules): string[] {
  return passedOn(rules).flatMap(({ from }) => secretsInEnvironment({ API_KEY: process.env[from] }));
}
