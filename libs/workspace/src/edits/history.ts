import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { ObjectFormat } from '../git';
import { isolatedGit, writeGitDirectory } from '../git/isolation';
import { listTree } from '../git/trees';
import type { Snapshot, Workspace } from '../workspaces';

const SHA1_LENGTH = 40;

/** What a batch needs to know of the checkpoint that it builds on. Paths are relative to the project. */
export class History {
  private readonly objectFormat: ObjectFormat;
  private heldFiles: Promise<Set<string>> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly parent: Snapshot,
  ) {
    this.objectFormat = parent.tree.length === SHA1_LENGTH ? 'sha1' : 'sha256';
  }

  blobId(content: Uint8Array): string {
    return createHash(this.objectFormat).update(`blob ${content.length}\0`).update(content).digest('hex');
  }

  pathFromRoot(file: string): string {
    return path.join(path.relative(this.workspace.directory, this.workspace.projectDirectory), file);
  }

  /** Whether deleting the file loses nothing. Only changes to whole folders ask, so the list is read late. */
  async holds(file: string): Promise<boolean> {
    this.heldFiles ??= this.listHeldFiles();
    return (await this.heldFiles).has(this.pathFromRoot(file));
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
