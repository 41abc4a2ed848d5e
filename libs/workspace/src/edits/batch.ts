import {
  appendText,
  applyHunks,
  assertNoNewMask,
  assertText,
  contentBytes,
  CountersignError,
  type FileChange,
  type FileChangeType,
  type FilePatch,
  listOf,
  parentFolders,
  parsePatch,
  replaceText,
} from '@countersign/core';
import type { History } from './history';
import type { FileState, Overlay } from './overlay';

/** What a change did. A patch yields one for each of its files, under the type that it amounts to. */
export interface AppliedChange {
  readonly type: FileChangeType;
  readonly path: string;
  readonly to?: string;
}

const EMPTY: FileState = { content: new Uint8Array(), kind: 'file' };

/** Plans changes one after another on an overlay. */
export class Batch {
  constructor(
    private readonly overlay: Overlay,
    private readonly history: History,
  ) {}

  async plan(change: FileChange): Promise<AppliedChange[]> {
    const { type } = change;
    const editsContent = type === 'UPDATE' || type === 'APPEND' || type === 'PATCH';
    const path = change.path ? await this.locate(change.path, { keepLastLink: !editsContent }) : '';
    if (change.expectedBlob) await this.assertBlob(path, change.expectedBlob);

    switch (type) {
      case 'CREATE':
        await this.create(path, withMode({ ...EMPTY, content: contentBytes(change) }, change.executable));
        return [{ type, path }];
      case 'UPDATE':
        await this.edit(path, change.executable, (before) => updated(before, change));
        return [{ type, path }];
      case 'APPEND':
        await this.append(path, change);
        return [{ type, path }];
      case 'DELETE':
        for (const file of await this.filesAt(path, change.recursive ?? false)) this.overlay.set(file, null);
        return [{ type, path }];
      case 'RENAME': {
        const to = await this.locate(change.to ?? '', { keepLastLink: true });
        await this.rename(path, to, change.executable);
        return [{ type, path, to }];
      }
      case 'PATCH':
        return this.patch(parsePatch(contentBytes(change), path || null));
    }
  }

  private async locate(given: string, options: { keepLastLink: boolean }): Promise<string> {
    const path = await this.overlay.resolve(given, options);
    if (path !== '') return path;
    throw new CountersignError('BAD_INPUT', "That is the project's own folder. Name something inside it.");
  }

  private async assertBlob(path: string, expected: string): Promise<void> {
    const state = await this.overlay.read(path);
    const actual = state && this.history.blobId(state.content);
    if (actual === expected.toLowerCase()) return;
    // Where git converts the file, a client knows it by the blob that a checkpoint has.
    const isOnDisk = state !== null && !this.overlay.isPlanned(path);
    if (isOnDisk && (await this.history.storedBlob(path)) === expected.toLowerCase()) return;
    throw new CountersignError(
      'CONFLICT',
      `Expected blob ${expected}, but the file ${actual ? `is now blob ${actual}` : 'does not exist'}. ` +
        'Read it again and redo the change.',
    );
  }

  private async create(path: string, state: FileState): Promise<void> {
    await this.assertFree(path);
    // Deleting a file and creating it again is an edit too.
    const replaced = await this.overlay.readFromDisk(path);
    if (replaced) assertNoNewMask(replaced.content, state.content);
    this.overlay.set(path, state);
  }

  private async edit(
    path: string,
    executable: FileChange['executable'],
    rewrite: (before: Uint8Array) => Uint8Array,
  ): Promise<void> {
    const before = await this.readFile(path);
    const content = rewrite(before.content);
    assertNoNewMask(before.content, content);
    this.overlay.set(path, withMode({ ...before, content }, executable));
  }

  /** Like `>>`, it starts a file that is not there yet. */
  private async append(path: string, change: FileChange): Promise<void> {
    if (!(await this.overlay.read(path))) {
      return this.create(path, withMode({ ...EMPTY, content: contentBytes(change) }, change.executable));
    }
    await this.edit(path, change.executable, (before) =>
      change.encoding === 'BASE64'
        ? Buffer.concat([before, contentBytes(change)])
        : appendText(before, change.content ?? ''),
    );
  }

  private async rename(from: string, to: string, executable: FileChange['executable']): Promise<void> {
    const files = await this.filesAt(from, true);
    const isFolder = files[0] !== from;
    if (from === to || (isFolder && to.startsWith(`${from}/`))) {
      throw new CountersignError('BAD_INPUT', 'It cannot move onto or into itself. Give another "to".');
    }
    const moved = new Map<string, FileState>();
    for (const file of files) {
      const state = await this.overlay.read(file);
      if (state) moved.set(to + file.slice(from.length), withMode(state, executable));
      this.overlay.set(file, null);
    }
    await this.assertFree(to);
    for (const [file, state] of moved) this.overlay.set(file, state);
  }

  private async patch(patches: readonly FilePatch[]): Promise<AppliedChange[]> {
    // As in git, a copy reads its source as it was before the patch, and deletions make room for new files.
    const rank = (patch: FilePatch): number => (patch.copy ? 0 : patch.to === null ? 1 : 2);
    const applied: AppliedChange[] = [];
    for (const patch of patches.toSorted((a, b) => rank(a) - rank(b))) {
      try {
        applied.push(await this.patchFile(patch));
      } catch (cause) {
        if (!(cause instanceof CountersignError)) throw cause;
        throw new CountersignError(
          cause.code,
          `In ${patch.from ?? patch.to ?? 'the patch'}: ${cause.message}`,
          { cause },
        );
      }
    }
    return applied;
  }

  private async patchFile({ from, to, copy, executable, hunks }: FilePatch): Promise<AppliedChange> {
    const source = from === null ? null : await this.locate(from, { keepLastLink: from !== to });
    if (source !== null && to === null) {
      const rest = applyHunks((await this.readFile(source)).content, hunks);
      if (hunks.length > 0 && rest.length > 0) {
        throw new CountersignError(
          'BAD_INPUT',
          'The file holds more than the patch deletes. Read it again, or use DELETE.',
        );
      }
      this.overlay.set(source, null);
      return { type: 'DELETE', path: source };
    }

    const target = await this.locate(to ?? '', { keepLastLink: from !== to });
    if (source === null || copy) {
      const state = source === null ? EMPTY : await this.readFile(source);
      await this.create(
        target,
        withMode({ ...state, content: applyHunks(state.content, hunks) }, executable),
      );
      return { type: 'CREATE', path: target };
    }
    if (source !== target) await this.rename(source, target, executable);
    if (source === target || hunks.length > 0) {
      await this.edit(target, executable, (before) => applyHunks(before, hunks));
    }
    return source === target
      ? { type: 'UPDATE', path: target }
      : { type: 'RENAME', path: source, to: target };
  }

  private async readFile(path: string): Promise<FileState> {
    const state = await this.overlay.read(path);
    if (state && state.kind !== 'link') return state;
    if (!state && (await this.overlay.filesBelow(path)).length === 0) throw missing(path);
    throw new CountersignError('BAD_INPUT', `${path} is a ${state ? 'link' : 'folder'}. Name a file.`);
  }

  /** The file itself, or a folder's files. Those that no checkpoint holds, such as ignored ones, are left out. */
  private async filesAt(path: string, allowFolder: boolean): Promise<string[]> {
    if (await this.overlay.read(path)) return [path];
    const below = await this.overlay.filesBelow(path);
    if (below.length === 0) throw missing(path);
    if (!allowFolder) {
      throw new CountersignError('BAD_INPUT', `${path} is a folder. Set "recursive" to delete all of it.`);
    }
    await this.history.secureFolder(path);
    const files: string[] = [];
    for (const file of below) {
      if (this.overlay.isPlanned(file) || (await this.history.holds(file))) files.push(file);
    }
    if (files.length > 0) return files;
    throw new CountersignError(
      'BAD_INPUT',
      `No checkpoint holds the files in ${path} (${listOf(below)}), so this could not be undone. Name each file.`,
    );
  }

  private async assertFree(path: string): Promise<void> {
    for (const folder of parentFolders(path)) {
      if (await this.overlay.read(folder)) {
        throw new CountersignError(
          'CONFLICT',
          `${folder} is a file, not a folder. Delete it first, or choose another path.`,
        );
      }
    }
    if (await this.overlay.read(path)) {
      throw new CountersignError(
        'CONFLICT',
        `${path} already exists. Update it, delete it first, or choose another path.`,
      );
    }
    const below = await this.overlay.filesBelow(path);
    if (below.length > 0) {
      throw new CountersignError(
        'CONFLICT',
        `${path} is a folder that holds ${listOf(below)}. Choose another path.`,
      );
    }
  }
}

function updated(before: Uint8Array, change: FileChange): Uint8Array {
  const { search, replace, replaceAll, content, encoding } = change;
  if (search) return replaceText(before, { search, replace: replace ?? '', replaceAll: replaceAll ?? false });
  if (typeof content !== 'string') return before;
  if (encoding !== 'BASE64') assertText(before);
  return contentBytes(change);
}

function withMode(state: FileState, executable: FileChange['executable']): FileState {
  if (typeof executable !== 'boolean' || state.kind === 'link') return state;
  return { ...state, kind: executable ? 'executable' : 'file' };
}

function missing(path: string): CountersignError {
  return new CountersignError(
    'NOT_FOUND',
    `${path} does not exist. Check the path, or create the file first.`,
  );
}
