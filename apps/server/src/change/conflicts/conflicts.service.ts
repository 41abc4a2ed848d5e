import {
  canTakeSide,
  CountersignError,
  hasConflictMarkers,
  hasEnded,
  takeSide,
  type ConflictSide,
} from '@countersign/core';
import type { Conflict, Store, TreeFile } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { readOnce } from '../../platform/database/batched-reads';
import { Memo } from '../../platform/memo';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { WorkspacesService, type HeldWorkspace } from '../checkpoints/workspaces.service';
import { ChecksService } from '../validations/checks.service';
import type { ConflictModel, ResolveConflictInput } from './conflict.model';

type Entry = Pick<TreeFile, 'mode' | 'blob'> | null;

interface Sides {
  present: Entry;
  session: Entry;
  target: Entry;
}

/** Shows a session's conflicts, those to come too, and settles them one file at a time. */
@Injectable()
export class ConflictsService {
  private readonly foreseen = new Memo<string[]>(1000);

  constructor(
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
  ) {}

  async list(session: SessionEntity): Promise<ConflictModel[]> {
    if (hasEnded(session.status) || session.conflicts.length === 0) return [];
    const store = await this.stores.of(await this.projects.get(session.projectId));
    const models: ConflictModel[] = [];
    for (const conflict of session.conflicts) {
      const sides = await sidesOf(store, session, conflict);
      models.push({
        ...conflict,
        blob: sides.present?.blob ?? null,
        inSession: sides.session !== null,
        inTarget: sides.target !== null,
      });
    }
    return models;
  }

  /** The files in which a merge of the target would conflict now. */
  async expected(session: SessionEntity): Promise<string[]> {
    const { status, conflicts, commit, tree, baseCommit, baseTree, targetBranch } = session;
    if (hasEnded(status) || conflicts.length > 0 || tree === baseTree) return [];
    const project = await this.projects.get(session.projectId);
    try {
      const head = await readOnce(`head ${project.id} ${targetBranch}`, () =>
        this.stores.recentHead(project, targetBranch),
      );
      if (head === baseCommit) return [];
      return await this.foreseen.get(`${baseCommit} ${tree} ${head}`, async () => {
        const store = await this.stores.of(project);
        const merged = await store.merge({
          base: baseCommit,
          ours: commit,
          theirs: head,
          branch: targetBranch,
        });
        return merged.conflicts.map(({ path }) => path);
      });
    } catch (error) {
      // A target that has gone, or that cannot be merged, is reported by the gate or the landing.
      if (error instanceof CountersignError) return [];
      throw error;
    }
  }

  /** The checks run once the last file is settled. */
  resolve(input: ResolveConflictInput): Promise<SessionEntity> {
    const { path, side, content } = input;
    if ((side == null) === (content == null))
      throw new CountersignError('BAD_INPUT', 'Give either a side or the content.');
    return this.workspaces.holdOpen(input.sessionId, async (held) => {
      await this.checkpoints.capture(held);
      const { session, store } = held;
      const conflict = session.conflicts.find((one) => one.path === path);
      if (!conflict)
        throw new CountersignError('STALE', `${path} has no conflict now. Look at the diff again.`);
      const sides = await sidesOf(store, session, conflict);
      if (input.blob !== undefined && input.blob !== (sides.present?.blob ?? null))
        throw new CountersignError('STALE', `${path} has changed since you saw it. Look at it again.`);

      const entry = side
        ? await entryFor(side, held, conflict, sides)
        : { mode: sides.present?.mode ?? '100644', blob: await store.writeBlob(Buffer.from(content ?? '')) };
      const tree = await store.withEntry(session.tree, path, entry);
      if (conflict.hasMarkers && (await store.unresolved([conflict], tree)).length > 0)
        throw new CountersignError('BAD_INPUT', `A conflict marker is still in ${path}. Remove it.`);
      const winner = side === 'TARGET' ? session.targetBranch : 'the session';
      await this.checkpoints.moveTo(held, tree, {
        kind: 'WORKSPACE',
        description: `Resolved ${path} ${side ? `in favour of ${winner}` : 'by hand'}`,
        conflicts: session.conflicts.filter((one) => one !== conflict),
      });
      if (held.session.conflicts.length === 0) await this.checks.queueRequired(held.session);
      return held.session;
    });
  }
}

/** Where git can write no markers it leaves the session's file, or the target's if the session has none. */
async function sidesOf(store: Store, { tree, baseTree }: SessionEntity, conflict: Conflict): Promise<Sides> {
  const [present, target] = await Promise.all([
    store.entryAt(tree, conflict.path),
    store.entryAt(baseTree, conflict.path),
  ]);
  const isTargets = !conflict.hasMarkers && present?.blob === target?.blob && present?.mode === target?.mode;
  return { present, target, session: isTargets ? null : present };
}

async function entryFor(
  side: ConflictSide,
  { store, session }: HeldWorkspace,
  { path, hasMarkers }: Conflict,
  sides: Sides,
): Promise<Entry> {
  if (!hasMarkers) return side === 'SESSION' ? sides.session : sides.target;
  // Latin-1 gives back every byte, whatever the file's encoding.
  const text = (await store.readFile(session.tree, path))?.content.toString('latin1') ?? '';
  if (!sides.present || !hasConflictMarkers(text) || !canTakeSide(text))
    throw new CountersignError(
      'CONFLICT',
      `The two sides of ${path} cannot be told apart. Edit the file instead.`,
    );
  return {
    mode: sides.present.mode,
    blob: await store.writeBlob(Buffer.from(takeSide(text, side), 'latin1')),
  };
}
