import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { ObjectFormat } from '../git';
import { isolatedGit, writeGitDirectory } from '../git/isolation';
import { listTree } from '../git/trees';
import type { Snapshot, Workspace } from '../workspaces';
import { MODES, type Overlay } from './overlay';

const SHA1_LENGTH = 40;

/** Records what is on disk at and below these paths from the repository's root, and gives the latest checkpoint. */
export type Capture = (paths: string[]) => Promise<Snapshot>;

/** What a batch needs to know of the checkpoint that it builds on. Paths are relative to the project. */
export class History {
  private readonly objectFormat: ObjectFormat;
  private heldFiles: Promise<Set<string>> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private latest: Snapshot,
    private readonly capture: Capture,
  ) {
    this.objectFormat = latest.tree.length === SHA1_LENGTH ? 'sha1' : 'sha256';
  }

  get parent(): Snapshot {
    return this.latest;
  }

  blobId(content: Uint8Array): string {
    return createHash(this.objectFormat).update(`blob ${content.length}\0`).update(content).digest('hex');
  }

  pathFromRoot(file: string): string {
    return path.join(path.relative(this.workspace.directory, this.workspace.projectDirectory), file);
  }

  /** Has the files recorded that the overlay would replace, where they differ from the checkpoint. */
  async secureFiles(overlay: Overlay): Promise<void> {
    const files = new Map([...overlay.writes.keys()].map((file) => [this.pathFromRoot(file), file]));
    const recorded = await this.workspace.entriesAt(this.parent, [...files.keys()]);
    const differing: string[] = [];
    for (const [fromRoot, file] of files) {
      const entry = recorded.get(fromRoot);
      const state = await overlay.readFromDisk(file);
      const isSame = state
        ? entry?.mode === MODES[state.kind] && entry.id === this.blobId(state.content)
        : entry === undefined;
      if (!isSame) differing.push(fromRoot);
    }
    if (differing.length > 0) await this.secure(differing);
  }

  /** The blob that git makes of a file on disk. */
  async storedBlob(file: string): Promise<string | undefined> {
    const fromRoot = this.pathFromRoot(file);
    const onDisk = await this.workspace.snapshot({ parent: this.parent, message: file, paths: [fromRoot] });
    if (onDisk.leftOut.length + onDisk.oversized.length > 0) return undefined;
    return (await this.workspace.entriesAt(onDisk, [fromRoot])).get(fromRoot)?.id;
  }

  /** Has a folder's files recorded, so that only those that no checkpoint can hold are left out of it. */
  secureFolder(folder: string): Promise<void> {
    return this.secure([this.pathFromRoot(folder)]);
  }

  /** Whether deleting the file loses nothing. Only changes to whole folders ask, so the list is read late. */
  async holds(file: string): Promise<boolean> {
    this.heldFiles ??= this.listHeldFiles();
    return (await this.heldFiles).has(this.pathFromRoot(file));
  }

  private async secure(paths: string[]): Promise<void> {
    const latest = await this.capture(paths);
    if (latest.tree !== this.latest.tree) this.heldFiles = undefined;
    this.latest = latest;
  }

  /** Reads the workspace's objects from a git-dir of our own, because an agent can write the workspace's config. */
  private async listHeldFiles(): Promise<Set<string>> {
    const scratch = await mkdtemp(path.join(tmpdir(), 'countersign-history-'));
    try {
      await writeGitDirectory(scratch, { objectFormat: this.objectFormat, bare: true });
      const git = isolatedGit(scratch, {
        GIT_DIR: scratch,
        GIT_OBJECT_DIRECTORY: path.join(this.workspace.directory, '.git/objects'),
      });
      return new Set((await listTree(git, this.parent.tree)).map((file) => file.path));
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }
}
