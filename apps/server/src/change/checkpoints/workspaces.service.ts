import { existsSync } from 'node:fs';
import path from 'node:path';
import {
  catchUp,
  followCheckpoint,
  followedCheckpoint,
  Repository,
  type Snapshot,
  type Store,
  Workspace,
} from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import {
  requireNotDeleted,
  requireOpen,
  sessionLease,
  SessionsService,
} from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { Memo } from '../../platform/memo';
import { ServerConfig } from '../../platform/server-config';
import { Leases } from '../../platform/team/leases';
import { PreparedWorkspaces } from './prepared-workspaces';
import { SideCheckpointsService } from './side-checkpoints.service';

/** A workspace that the holder has to itself. `session` follows each checkpoint that the holder records. */
export interface HeldWorkspace {
  session: SessionEntity;
  readonly project: ProjectEntity;
  readonly store: Store;
  readonly workspace: Workspace;
}

type UserSettings = Pick<Parameters<typeof Workspace.open>[0], 'identity'>;

@Injectable()
export class WorkspacesService {
  /** Edits in any other workspace were left by a process that has ended. */
  private readonly openedHere = new LRUCache<string, true>({ max: 10_000 });
  private readonly userSettings = new Memo<UserSettings>(1000);

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly prepared: PreparedWorkspaces,
    private readonly leases: Leases,
    private readonly side: SideCheckpointsService,
  ) {}

  /** Owns the session's files, among all processes. The workspace is first rebuilt or caught up where needed. */
  async hold<T>(sessionId: string, work: (held: HeldWorkspace) => Promise<T>): Promise<T> {
    // The workspace is always locked before the session's row; the other order would deadlock.
    if (this.database.inTransaction) throw new Error('A workspace cannot be held inside a transaction.');
    const id = await this.sessions.fullId(sessionId);
    return this.leases.run(sessionLease(id), async () => {
      const session = requireNotDeleted(await this.sessions.get(id));
      const project = await this.projects.get(session.projectId);
      const store = await this.stores.of(project);
      return store.access.shared(async () => work(await this.open(session, project, store)));
    });
  }

  holdOpen<T>(sessionId: string, work: (held: HeldWorkspace) => Promise<T>): Promise<T> {
    return this.hold(sessionId, (held) => {
      requireOpen(held.session);
      return work(held);
    });
  }

  /** Call it once the files' checkpoint is on record. */
  async settle({ session, workspace }: HeldWorkspace): Promise<void> {
    await workspace.settle();
    if (this.config.sharesDatabase) await followCheckpoint(this.stateDirectory(session), session);
  }

  /** The project's folder, with the latest checkpoint in it. It waits for other holders only when that is missing. */
  async upToDate(session: SessionEntity): Promise<string> {
    const location = await this.location(session);
    const followed = this.config.sharesDatabase
      ? await followedCheckpoint(this.stateDirectory(session))
      : session;
    if (location !== null && followed?.commit === session.commit) return location;
    return this.hold(session.id, ({ workspace }) => Promise.resolve(workspace.projectDirectory));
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

  stateDirectory({ id }: Pick<SessionEntity, 'id'>): string {
    return this.config.dataFolder.path('workspace-state', id);
  }

  private async open(session: SessionEntity, project: ProjectEntity, store: Store): Promise<HeldWorkspace> {
    const checkpoint = await this.followed(session);
    const workspace = await Workspace.open({
      store,
      prepared: this.prepared.of(project, store),
      directory: this.directory(session),
      stateDirectory: this.stateDirectory(session),
      subdirectory: project.subdirectory,
      checkpoint,
      baseCommit: session.baseCommit,
      targetBranch: session.targetBranch,
      excluded: session.copiedPaths,
      maxNewFileBytes: this.config.limits.newFileBytes,
      ...(await this.userSettings.get(session.id, () => readUserSettings(project))),
    });
    const held = { session, project, store, workspace };
    if (checkpoint.commit !== session.commit) await this.catchUp(held, checkpoint);
    this.openedHere.set(session.id, true);
    return held;
  }

  private async followed(session: SessionEntity): Promise<Snapshot> {
    const latest = { commit: session.commit, tree: session.tree };
    if (!this.config.sharesDatabase) return latest;
    const followed = await followedCheckpoint(this.stateDirectory(session));
    // Before the files exist, or after a crash old ones could pass for the latest.
    if (!followed) await followCheckpoint(this.stateDirectory(session), latest);
    return followed ?? latest;
  }

  private async catchUp(held: HeldWorkspace, from: Snapshot): Promise<void> {
    const { session, project, store, workspace } = held;
    await catchUp(workspace, {
      store,
      from,
      to: { commit: session.commit, tree: session.tree },
      baseCommit: session.baseCommit,
      keepsEdits: this.openedHere.has(session.id),
      setAside: (snapshot) =>
        this.side.keep(project, session.id, {
          parent: from,
          snapshot,
          description: 'Edits left on another machine',
          why: 'were left on one machine while the session went on elsewhere',
        }),
    });
    await this.settle(held);
  }
}

async function readUserSettings(project: ProjectEntity): Promise<UserSettings> {
  // The work must stay within reach when the user's checkout has moved.
  if (project.url !== null || !existsSync(project.root)) return {};
  const identity = await Repository.at(project.root).identity();
  return identity ? { identity } : {};
}
