import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../projects/project.entity';
import { ProjectsService } from '../projects/projects.service';
import type { SessionEntity } from '../sessions/session.entity';
import { sessionAggregate, SessionsService } from '../sessions/sessions.service';
import type { WorkScope } from '../sessions/work-scope';
import type { Grant } from './agent-actor';

function forbid(message: string): never {
  throw new CountersignError('FORBIDDEN', message);
}

export function requireWrite({ access }: Grant): void {
  if (access === 'read') forbid('Your role only reads. Say in your reply what should change.');
}

/** Finds what an agent names, and refuses it unless its token reaches that far. */
@Injectable()
export class GrantsService {
  constructor(
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
  ) {}

  /** Without an id, the token's own session. */
  async session(grant: Grant, id: string | undefined): Promise<SessionEntity> {
    if (grant.reach === 'turn') {
      const own = grant.scope.sessionId ?? forbid('Your turn belongs to no session. Put it in your reply.');
      const session = await this.sessions.find(id ?? own);
      return session?.id === own ? session : forbid(`Your token is for session ${own} alone. Use that id.`);
    }
    if (id === undefined) {
      throw new CountersignError('BAD_INPUT', 'No session is named. Give the sessionId that start_session returned.');
    }
    const session = await this.sessions.get(id);
    if (grant.projectId === null || grant.projectId === session.projectId) return session;
    return forbid('That session belongs to another project than your token. Start one in your own.');
  }

  /** On whose behalf the agent works there. A turn has a scope even without a session. */
  async scope(grant: Grant, sessionId: string | undefined): Promise<WorkScope> {
    if (grant.reach === 'turn' && sessionId === undefined) return grant.scope;
    const { id, projectId } = await this.session(grant, sessionId);
    if (grant.reach === 'turn') return grant.scope;
    return { owner: sessionAggregate(id), projectId, sessionId: id, runId: null, workPackageId: null };
  }

  /** The project to start a session in. Without an id, the token's own, or the only one. */
  async project(grant: Grant, id: string | undefined): Promise<ProjectEntity> {
    if (grant.reach === 'turn') forbid('Your token cannot start a session. Work in the one that you were given.');
    const wanted = id ?? grant.projectId;
    const project = wanted === null ? await this.onlyProject() : await this.projects.get(wanted);
    if (grant.projectId === null || grant.projectId === project.id) return project;
    return forbid(`Your token is for project ${grant.projectId} alone. Use that id.`);
  }

  private async onlyProject(): Promise<ProjectEntity> {
    const all = await this.projects.list();
    if (all[0] && all.length === 1) return all[0];
    const choices = all.map(({ id, path }) => `${id} (${path})`).join(', ');
    throw new CountersignError(
      'BAD_INPUT',
      choices ? `Give a projectId: ${choices}.` : 'There is no project. Add one with `countersign project add`.',
    );
  }
}
