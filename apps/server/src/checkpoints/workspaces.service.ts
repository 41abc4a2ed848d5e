import { Repository, Workspace, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Database } from '../platform/database/database';
import { KeyedMutex } from '../platform/keyed-mutex';
import { Memo } from '../platform/memo';
import { ServerConfig } from '../platform/server-config';
import type { ProjectEntity } from '../projects/project.entity';
import { ProjectsService } from '../projects/projects.service';
import { StoresService } from '../projects/stores.service';
import type { SessionEntity } from '../sessions/session.entity';
import { requireOpen, SessionsService } from '../sessions/sessions.service';
import { PreparedWorkspaces } from './prepared-workspaces';

/** A workspace that the holder has to itself. `session` follows each checkpoint that the holder records. */
export interface HeldWorkspace {
  session: SessionEntity;
  readonly project: ProjectEntity;
  readonly store: Store;
  readonly workspace: Workspace;
}

type UserSettings = Pick<Parameters<typeof Workspace.open>[0], 'identity' | 'ignoreRules'>;

@Injectable()
export class WorkspacesService {
  private readonly mutex = new KeyedMutex();
  private readonly userSettings = new Memo<UserSettings>(1000);

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly prepared: PreparedWorkspaces,
  ) {}

  /** Works in a session's workspace, one caller at a time. It is rebuilt first when it is missing. */
  async hold<T>(sessionId: string, work: (held: HeldWorkspace) => Promise<T>): Promise<T> {
    // The workspace is always locked before the session's row; the other order would deadlock.
    if (this.database.inTransaction) throw new Error('A workspace cannot be held inside a transaction.');
    const { id } = await this.sessions.get(sessionId);
    return this.mutex.run(id, async () => work(await this.open(await this.sessions.get(id))));
  }

  holdOpen<T>(sessionId: string, work: (held: HeldWorkspace) => Promise<T>): Promise<T> {
    return this.hold(sessionId, (held) => {
      requireOpen(held.session);
      return work(held);
    });
  }

  /** The project's folder in the workspace, or null when the workspace is not on this disk. */
  async location(session: SessionEntity): Promise<string | null> {
    const { subdirectory } = await this.projects.get(session.projectId);
    const directory = this.directory(session);
    return existsSync(directory) ? path.join(directory, subdirectory) : null;
  }

  async diskBytes(session: SessionEntity): Promise<number | null> {
    if (!existsSync(this.directory(session))) return null;
    // Measuring takes long, so it does not keep the workspace from others.
    const workspace = await this.hold(session.id, (held) => Promise.resolve(held.workspace));
    return workspace.diskBytes();
  }

  /** The top of the workspace, whether or not it is on this disk. */
  directory({ id }: Pick<SessionEntity, 'id'>): string {
    return this.config.dataFolder.path('workspaces', id);
  }

  private async open(session: SessionEntity): Promise<HeldWorkspace> {
    const project = await this.projects.get(session.projectId);
    const store = await this.stores.of(project);
    const workspace = await Workspace.open({
      store,
      prepared: this.prepared.of(project, store),
      directory: this.directory(session),
      stateDirectory: this.config.dataFolder.path('workspace-state', session.id),
      subdirectory: project.subdirectory,
      checkpoint: { commit: session.commit, tree: session.tree },
      baseCommit: session.baseCommit,
      excluded: session.copiedPaths,
      maxNewFileBytes: this.config.limits.newFileBytes,
      ...(await this.userSettings.get(session.id, () => readUserSettings(project))),
    });
    return { session, project, store, workspace };
  }
}

async function readUserSettings(project: ProjectEntity): Promise<UserSettings> {
  // The work must stay within reach when the user's checkout has moved.
  if (!existsSync(project.root)) return {};
  const repository = Repository.at(project.root);
  const [identity, ignoreRules] = await Promise.all([repository.identity(), repository.ignoreRules()]);
  return { ignoreRules, ...(identity && { identity }) };
}
