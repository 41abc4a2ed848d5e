import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import type { Reach } from './agent-actor';

function forbid(message: string): never {
  throw new CountersignError('FORBIDDEN', message);
}

export function requireWrite({ access }: Reach): void {
  if (access === 'read') forbid('Your role only reads. Say in your reply what should change.');
}

/** Finds what an agent names, and refuses it unless its token reaches that far. */
@Injectable()
export class ReachService {
  constructor(
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
  ) {}

  /** Without an id, the token's own session. */
  async session(reach: Reach, id: string | undefined): Promise<SessionEntity> {
    if (reach.kind === 'turn') {
      const own = reach.scope.sessionId ?? forbid('Your turn belongs to no session. Put it in your reply.');
      const session = await this.sessions.find(id ?? own);
      return session?.id === own ? session : forbid(`Your token is for session ${own} alone. Use that id.`);
    }
    if (id === undefined) {
      throw new CountersignError(
        'BAD_INPUT',
        'No session is named. Give the sessionId that start_session returned.',
      );
    }
    const session = await this.sessions.get(id);
    if (reach.projectId === null || reach.projectId === session.projectId) return session;
    return forbid('That session belongs to another project than your token. Start one in your own.');
  }

  /** On whose behalf the agent works in a session that it reaches. */
  sessionScope(reach: Reach, { id, projectId }: SessionEntity): WorkScope {
    if (reach.kind === 'turn') return reach.scope;
    return { owner: sessionAggregate(id), projectId, sessionId: id, runId: null, workPackageId: null };
  }

  /** The same, for work that needs no session. */
  async projectScope(reach: Reach, projectId: string | undefined): Promise<WorkScope> {
    if (reach.kind === 'turn') {
      await this.project({ ...reach, kind: 'project', projectId: reach.scope.projectId }, projectId);
      return reach.scope;
    }
    const { id } = await this.project(reach, projectId);
    return {
      owner: { kind: 'project', id },
      projectId: id,
      sessionId: null,
      runId: null,
      workPackageId: null,
    };
  }

  /** The project to start a session in. Without an id, the token's own, or the only one. */
  async project(reach: Reach, id: string | undefined): Promise<ProjectEntity> {
    if (reach.kind === 'turn')
      forbid('Your token cannot start a session. Work in the one that you were given.');
    const wanted = id ?? reach.projectId;
    const project = wanted === null ? await this.onlyProject() : await this.projects.get(wanted);
    if (reach.projectId === null || reach.projectId === project.id) return project;
    return forbid(`Your token is for project ${reach.projectId} alone. Use that id.`);
  }

  private async onlyProject(): Promise<ProjectEntity> {
    const all = await this.projects.list();
    if (all[0] && all.length === 1) return all[0];
    const choices = all.map(({ id, path }) => `${id} (${path})`).join(', ');
    throw new CountersignError(
      'BAD_INPUT',
      choices
        ? `Give a projectId: ${choices}.`
        : 'There is no project. Add one with `countersign project add`.',
    );
  }
}
