import { isDeepStrictEqual } from 'node:util';
import { hasEnded, leftOutSummary, titleOf, type CheckpointKind, type LeftOut } from '@countersign/core';
import type { Conflict, Snapshot } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { StoresService } from '../../base/projects/stores.service';
import { recordsOf } from '../../base/sessions/session-records';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord } from '../../platform/database/record.entity';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { CheckpointEntity } from './checkpoint.entity';
import type { RestoreCheckpointInput } from './checkpoint.model';
import { SideCheckpointsService } from './side-checkpoints.service';
import { WorkspacesService, type HeldWorkspace } from './workspaces.service';

export interface NewCheckpoint {
  kind: CheckpointKind;
  description: string;
  /** Default: the present base. */
  base?: { baseCommit: string; baseTree: string };
  /** Default: those of the present conflicts that the new tree has not resolved. */
  conflicts?: Conflict[];
  /** More to write in the checkpoint's transaction. */
  alongside?: (checkpoint: CheckpointEntity, session: Locked<SessionEntity>) => Promise<unknown>;
}

export interface CaptureOptions {
  description?: string;
  /** Globs from the repository's root. Default: the whole workspace. */
  paths?: string[];
}

export function checkpointRef(sessionId: string): string {
  return `refs/checkpoints/${sessionId}`;
}

export function snapshotOf({ commit, tree }: Snapshot): Snapshot {
  return { commit, tree };
}

@Injectable()
export class CheckpointsService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly stores: StoresService,
    private readonly side: SideCheckpointsService,
  ) {}

  list(sessionId: string): Promise<CheckpointEntity[]> {
    return recordsOf(this.database, CheckpointEntity, sessionId);
  }

  async get(sessionId: string, id: string): Promise<CheckpointEntity> {
    const checkpoint = await findByPrefix(this.database.repository(CheckpointEntity), id, { sessionId });
    return (
      checkpoint ?? notFound('checkpoint of this session', id, 'List them with `countersign session show`.')
    );
  }

  take(sessionId: string, options?: CaptureOptions): Promise<CheckpointEntity> {
    return this.workspaces.holdOpen(sessionId, (held) => this.capture(held, options));
  }

  restore({ sessionId, checkpointId }: RestoreCheckpointInput): Promise<CheckpointEntity> {
    return this.workspaces.holdOpen(sessionId, async (held) => {
      const { tree, number, baseCommit, baseTree, conflicts } = await this.get(held.session.id, checkpointId);
      await this.capture(held);
      const description = `Restored checkpoint ${number}`;
      return this.moveTo(held, tree, {
        kind: 'RESTORE',
        description,
        base: { baseCommit, baseTree },
        conflicts,
      });
    });
  }

  /** Records what is on disk. With nothing new there, it gives the latest checkpoint. */
  async capture(held: HeldWorkspace, options: CaptureOptions = {}): Promise<CheckpointEntity> {
    const { description = 'Work written in the workspace', paths } = options;
    const parent = snapshotOf(held.session);
    const snapshot = await held.workspace.snapshot({ parent, message: description, paths });
    if (!paths) {
      await this.noteOversized(held, snapshot.oversized);
      await this.noteLeftOut(held, [...snapshot.leftOut, ...(await held.workspace.leftBehind(snapshot))]);
    }
    if (snapshot.tree === parent.tree) return this.get(held.session.id, held.session.checkpointId);
    return this.record(held, snapshot, { kind: 'WORKSPACE', description });
  }

  /** Makes the files match a tree. Capture first: anything on disk that no checkpoint holds would be lost. */
  async moveTo(held: HeldWorkspace, tree: string, next: NewCheckpoint): Promise<CheckpointEntity> {
    const from = snapshotOf(held.session);
    const { baseCommit } = next.base ?? held.session;
    const parents = next.kind === 'MERGE' ? [from.commit, baseCommit] : [from.commit];
    const to = {
      commit: await held.store.commitCheckpoint({ tree, parents, message: next.description }),
      tree,
    };
    await held.workspace.moveTo({ from, to, baseCommit });
    return this.record(held, to, next);
  }

  /** Makes a commit on top of the latest checkpoint the new one. The files on disk already match it. */
  async record(held: HeldWorkspace, snapshot: Snapshot, next: NewCheckpoint): Promise<CheckpointEntity> {
    const { id, commit: parent, baseCommit, conflicts: before } = held.session;
    const conflicts =
      next.conflicts ?? (before.length > 0 ? await held.store.unresolved(before, snapshot.tree) : []);
    const known = [parent, next.base?.baseCommit ?? baseCommit];
    await this.stores.keep(held.project, checkpointRef(id), snapshot.commit, known);
    const checkpoint = await this.sessions.withLock(id, async (session) => {
      if (hasEnded(session.status)) requireOpen(session);
      const inserted = await this.insert(session, snapshot, { ...next, conflicts });
      await next.alongside?.(inserted, session);
      return inserted;
    });
    held.session = await this.sessions.get(id);
    await this.workspaces.settle(held);
    return checkpoint;
  }

  /** Only the rows. The store must hold the commit, and the workspace must build on it. */
  async insert(
    session: Locked<SessionEntity>,
    snapshot: Snapshot,
    { kind, description, base, conflicts }: NewCheckpoint & { conflicts: Conflict[] },
  ): Promise<CheckpointEntity> {
    const { baseCommit, baseTree } = base ?? session;
    const content = { ...snapshotOf(snapshot), baseCommit, baseTree, conflicts };
    const checkpoint = await insertRecord(this.database.repository(CheckpointEntity), {
      ...content,
      sessionId: session.id,
      number: await this.side.nextNumber(session),
      kind,
      description,
    });
    await this.sessions.update(session, { ...content, checkpointId: checkpoint.id, obstacle: null });
    await this.sessions.record(session.id, {
      type: 'checkpoint.created',
      summary: `Checkpoint ${checkpoint.number}: ${titleOf(description)}`,
      data: {
        checkpointId: checkpoint.id,
        kind,
        commit: checkpoint.commit,
        tree: checkpoint.tree,
        baseCommit,
      },
    });
    return checkpoint;
  }

  private async noteLeftOut(held: HeldWorkspace, found: LeftOut[]): Promise<void> {
    const leftOut = this.redaction.json(found);
    if (isDeepStrictEqual(leftOut, held.session.leftOut)) return;
    held.session = await this.sessions.withLock(held.session.id, async (session) => {
      await this.sessions.update(session, { leftOut });
      await this.sessions.record(session.id, {
        type: 'workspace.left_out',
        summary: leftOutSummary(leftOut),
      });
      return session;
    });
  }

  private async noteOversized(held: HeldWorkspace, oversized: SessionEntity['oversized']): Promise<void> {
    if (isDeepStrictEqual(oversized, held.session.oversized)) return;
    held.session = await this.sessions.withLock(held.session.id, async (session) => {
      await this.sessions.update(session, { oversized });
      await this.sessions.record(session.id, {
        type: 'workspace.oversized',
        summary: oversized[0]
          ? `${oversized[0].path} is too large to store.`
          : 'No file is too large any more.',
        data: { oversized },
      });
      return session;
    });
  }
}
