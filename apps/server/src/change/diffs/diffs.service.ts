import { isUtf8 } from 'node:buffer';
import { CountersignError } from '@countersign/core';
import {
  type ChangedFile,
  type ConvertedFile,
  type FileHunks,
  ReadableFiles,
  type Store,
} from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionChange } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { currentActor } from '../../platform/auth/actor';
import { requireBetween } from '../../platform/input';
import { Memo } from '../../platform/memo';
import type { CheckpointEntity } from '../checkpoints/checkpoint.entity';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { damageError, DamageService } from '../damage/damage.service';
import type { DiffArgs, DiffModel, FileArgs, FileVersionModel, HunksArgs } from './diff.model';

const MOST_CONTEXT_LINES = 1_000_000;

export interface Diff extends DiffModel {
  sessionId: string;
  store: Store;
  baseCommit: string;
  /** Set when it is empty only because it cannot be read. */
  damage?: Error;
}

/** It names only the empty tree, so whatever builds on it needs nothing of the store. */
function unreadable(session: SessionChange, store: Store): Diff {
  const { id } = store.objects.identify('tree', Buffer.alloc(0));
  const nothing = { fromTree: id, toTree: id, files: [], additions: 0, deletions: 0 };
  return { ...nothing, sessionId: session.id, store, baseCommit: id, damage: damageError(session) };
}

/** Reads a session's files and diffs from the store, so they outlive its workspace. */
@Injectable()
export class DiffsService {
  private readonly changedFiles = new Memo<ChangedFile[]>(500);
  private readonly mergedTrees = new Memo<string>(100);

  constructor(
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly damage: DamageService,
  ) {}

  async of(session: SessionChange, { from, to, withoutMerges }: DiffArgs = {}): Promise<Diff> {
    const newer = to ? await this.checkpoints.get(session.id, to) : session;
    const older = from ? await this.checkpoints.get(session.id, from) : null;
    const store = await this.storeOf(session);
    if (this.damage.isKnown(session)) return unreadable(session, store);
    const fromTree =
      older && withoutMerges
        ? await this.onBase(store, older, newer.baseCommit)
        : (older?.tree ?? newer.baseTree);
    const toTree = newer.tree;
    const files = await this.changedFiles.get(`${fromTree} ${toTree}`, () =>
      store.changedFiles(fromTree, toTree),
    );
    const total = (lines: 'additions' | 'deletions'): number =>
      files.reduce((sum, file) => sum + file[lines], 0);
    return {
      sessionId: session.id,
      baseCommit: newer.baseCommit,
      store,
      fromTree,
      toTree,
      files,
      additions: total('additions'),
      deletions: total('deletions'),
    };
  }

  hunks({ store, fromTree, toTree, files }: Diff, { paths, context }: HunksArgs): Promise<FileHunks[]> {
    const wanted = new Set(paths);
    const chosen = files.filter((file) => wanted.has(file.path));
    return store.hunks(fromTree, toTree, chosen, requireBetween(context, 'context', 0, MOST_CONTEXT_LINES));
  }

  async convertedFiles({ store, baseCommit, files }: Diff): Promise<ConvertedFile[]> {
    return files.length === 0 ? [] : (await ReadableFiles.on(store, baseCommit)).converted(files);
  }

  /** The one way to the plain text of an encrypted file. Everything else here gives the stored bytes. */
  async readable(
    { store, baseCommit, files }: Diff,
    path: string,
    context: number,
  ): Promise<FileHunks | null> {
    if (currentActor().kind !== 'person')
      throw new CountersignError(
        'FORBIDDEN',
        'Only a person may see a readable diff. Ask for `hunks` instead.',
      );
    const file = files.find((one) => one.path === path);
    if (!file) throw new CountersignError('NOT_FOUND', 'That file is not in this diff. Load the diff again.');
    const readable = await ReadableFiles.on(store, baseCommit);
    return readable.hunks(file, requireBetween(context, 'context', 0, MOST_CONTEXT_LINES));
  }

  patch({ store, fromTree, toTree, damage }: Diff): Promise<Buffer> {
    return damage ? Promise.reject(damage) : store.patch(fromTree, toTree);
  }

  async exportPatch(sessionId: string, range: DiffArgs): Promise<Buffer> {
    return this.patch(await this.of(await this.sessions.get(sessionId), range));
  }

  async file(session: SessionChange, { path, checkpointId }: FileArgs): Promise<FileVersionModel | null> {
    const { tree } = checkpointId ? await this.checkpoints.get(session.id, checkpointId) : session;
    const file = await (await this.storeOf(session)).readFile(tree, path);
    if (!file) return null;
    const isText = isUtf8(file.content) && !file.content.includes(0);
    return {
      path,
      blob: file.blob,
      size: file.content.length,
      encoding: isText ? 'UTF8' : 'BASE64',
      content: file.content.toString(isText ? 'utf8' : 'base64'),
    };
  }

  async bytes(sessionId: string, tree: string, path: string): Promise<Buffer | null> {
    const store = await this.storeOf(await this.sessions.get(sessionId));
    const file = await store.readFile(tree, path);
    // Git LFS hides nothing, so its files are shown to whoever sees the diff.
    return file && ((await store.lfs.read(file.blob)) ?? file.content);
  }

  /** A checkpoint's work on another base. Conflicts keep their markers, so a diff from it shows their resolution. */
  private async onBase(
    store: Store,
    { commit, tree, baseCommit }: CheckpointEntity,
    base: string,
  ): Promise<string> {
    if (baseCommit === base) return tree;
    return this.mergedTrees.get(
      `${commit} ${base}`,
      async () => (await store.merge({ base: baseCommit, ours: commit, theirs: base })).tree,
    );
  }

  private async storeOf(session: SessionChange): Promise<Store> {
    return this.stores.of(await this.projects.get(session.projectId));
  }
}
