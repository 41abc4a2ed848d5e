import type { LeftOut } from '@countersign/core';
import { statIfPresent } from '../files/if-present';
import type { Git } from '../git';
import { foldersAbove, pathOnDisk, rawFields, type RawPath, readablePath, toRawPath } from '../git/raw-path';
import type { TreeEntry } from '../git/tree-editor';
import { type Difference, parseDifferences } from '../git/trees';
import { GITLINK_MODE } from '../git/types';
import { addFiles } from './add-files';
import { inBatches, isFileOrLink } from './disk';
import { listIndex, removeEntries, setEntries } from './index-edits';
import type { PathFilter } from './path-rules';
import { respelled } from './respelled';
import { addAgain, dropIgnored, isIgnoreFile, noteUnjudged } from './second-look';
import type { ServerGit } from './server-git';
import { declaredOnDisk, inspectSubmodules } from './submodules/inspect';
import type { OversizedFile } from './types';

const PLACEHOLDER = '.countersign-placeholder';

export interface ScanResult {
  readonly tree: string;
  readonly oversized: OversizedFile[];
  /** What git could not store. */
  readonly leftOut: LeftOut[];
  /** The commits of new submodules, which only the workspace had. */
  readonly adopted: string[];
}

/** One pass that brings the server's index, which holds the parent's tree, up to what is on disk. */
export class Scan {
  private readonly oversized: OversizedFile[] = [];
  private readonly leftOut: LeftOut[] = [];
  private readonly adopted: string[] = [];
  private readonly git: Git;

  constructor(
    private readonly server: ServerGit,
    private readonly limits: { readonly isWanted: PathFilter; readonly maxNewFileBytes: number },
  ) {
    this.git = server.git;
  }

  /** As `git add --all` would, in a clone whose index has these changes `staged`. */
  async ofAll(staged: readonly Difference[]): Promise<ScanResult> {
    const changed = await this.changedFiles();
    const index = await listIndex(this.git);
    await this.recordSubmodules(index);
    const isFile = ({ after }: Difference): boolean => after !== null && after.mode !== GITLINK_MODE;
    const forced = new Set(staged.filter((one) => !one.before && isFile(one)).map(({ path }) => path));
    const untracked = await this.untrackedFiles(index);
    await this.add(changed, [...untracked, ...[...forced].filter((file) => !index.has(file))]);
    await dropIgnored(this.server, forced);
    await this.takeStagedModes(staged);

    const first = await this.result();
    const settled = new Set([...first.oversized, ...first.leftOut].map(({ path }) => path));
    const again = await addAgain(
      this.server,
      first.tree,
      (file) => this.wants(file) && !settled.has(readablePath(file)),
    );
    if (again === null) return first;
    this.leftOut.push(...again);
    return this.result();
  }

  /** Files alone, for a writer who shares the workspace. */
  async ofFiles(): Promise<ScanResult> {
    const changed = await this.changedFiles();
    await this.add(changed, await this.untrackedFiles());
    return this.result();
  }

  /** As `git add --update` would, with these files too. */
  async ofTracked(newFiles: readonly string[]): Promise<ScanResult> {
    await this.add(await this.changedFiles(), newFiles.map(toRawPath));
    return this.result();
  }

  private async result(): Promise<ScanResult> {
    const { oversized, leftOut, adopted } = this;
    return { tree: await this.git.text(['write-tree']), oversized, leftOut, adopted };
  }

  private wants(file: RawPath): boolean {
    return this.limits.isWanted(readablePath(file));
  }

  /** Tracked files whose times or size differ, with the blob that the parent holds. Those that are gone are removed. */
  private async changedFiles(): Promise<Map<RawPath, string | undefined>> {
    await this.server.writeRules();
    const args = ['diff-files', '-z', '--raw', '--ignore-submodules=all'];
    const changed = parseDifferences(await this.git.bytes(args, { timeoutMs: this.server.timeoutMs })).filter(
      ({ path, before }) => before?.mode !== GITLINK_MODE && this.wants(path),
    );
    const present = await this.sizesOf(changed.map(({ path }) => path));
    // Removals go first: git does not look into a repository that has replaced a tracked file.
    await removeEntries(
      this.git,
      changed.filter(({ path }) => !present.has(path)).map(({ path }) => path),
    );
    return new Map(
      changed.filter(({ path }) => present.has(path)).map(({ path, before }) => [path, before?.id]),
    );
  }

  private async recordSubmodules(index: ReadonlyMap<RawPath, TreeEntry>): Promise<void> {
    for (const { path, commit, isAdopted, leftOut } of await inspectSubmodules(this.server, index)) {
      if (!this.limits.isWanted(path)) continue;
      if (leftOut) this.leftOut.push(leftOut);
      if (commit === null) await removeEntries(this.git, [toRawPath(path)]);
      else if (commit) await setEntries(this.git, [[toRawPath(path), { mode: GITLINK_MODE, id: commit }]]);
      if (commit && isAdopted) this.adopted.push(commit);
    }
  }

  private async untrackedFiles(index?: ReadonlyMap<RawPath, TreeEntry>): Promise<RawPath[]> {
    const exact = await this.listUntracked(['-c', 'core.ignoreCase=false']);
    if (exact.length === 0) return exact;
    const tracked = (index ?? (await listIndex(this.git))).keys();
    await removeEntries(this.git, await respelled(this.server.place.directory, tracked, exact));
    // That setting also applies to the ignore rules.
    return this.server.conversion.config.isOn('core.ignorecase') ? this.listUntracked([]) : exact;
  }

  /**
   * Git lists a nested repository as `folder/` and does not look inside, unless the index has an entry there.
   * Where it is no submodule, a placeholder entry makes git list its files as plain ones, under the usual rules.
   */
  private async listUntracked(options: readonly string[]): Promise<RawPath[]> {
    const empty = {
      mode: '100644',
      id: this.server.place.store.objects.identify('blob', Buffer.alloc(0)).id,
    };
    const placeholders = new Set<RawPath>();
    for (;;) {
      const listed = rawFields(
        await this.git.bytes([...options, 'ls-files', '-z', '--others', '--exclude-standard']),
      );
      const folders = listed.filter((file) => file.endsWith('/') && !placeholders.has(file + PLACEHOLDER));
      const declared = folders.length > 0 ? await declaredOnDisk(this.server) : null;
      const nested = folders
        .filter((folder) => !declared?.has(readablePath(folder.slice(0, -1))))
        .map((folder) => folder + PLACEHOLDER);
      if (nested.length === 0) {
        await removeEntries(this.git, [...placeholders]);
        return listed.filter((file) => !file.endsWith('/') && this.wants(file));
      }
      await setEntries(
        this.git,
        nested.map((placeholder) => [placeholder, empty]),
      );
      for (const placeholder of nested) placeholders.add(placeholder);
    }
  }

  private async add(
    changed: ReadonlyMap<RawPath, string | undefined>,
    added: readonly RawPath[],
  ): Promise<void> {
    const storable = [];
    const wanted = [...new Set(added)].filter((file) => this.wants(file));
    for (const [file, bytes] of [
      ...(await this.sizesOf([...changed.keys()])),
      ...(await this.sizesOf(wanted)),
    ]) {
      if (bytes <= this.limits.maxNewFileBytes || (await this.isHeld(file, changed.get(file), bytes)))
        storable.push(file);
      else this.oversized.push({ path: readablePath(file), bytes });
    }
    await noteUnjudged(this.server, storable.filter(isIgnoreFile));
    this.leftOut.push(...(await addFiles(this.server, storable)));
  }

  /** Where git ignores the modes on disk, `git update-index --chmod` is how one is set. */
  private async takeStagedModes(staged: readonly Difference[]): Promise<void> {
    if (staged.length === 0 || this.server.conversion.config.isOn('core.filemode', true)) return;
    const index = await listIndex(this.git);
    const entries = staged.flatMap(({ path, before, after }) => {
      const entry = index.get(path);
      const isSet = after?.mode.startsWith('10') && after.mode !== (before?.mode ?? '100644');
      return after && isSet && entry?.mode.startsWith('10')
        ? [[path, { id: entry.id, mode: after.mode }] as const]
        : [];
    });
    await setEntries(this.git, entries);
  }

  /** Leaves out what is gone, is no file, or now lies behind a link. */
  private async sizesOf(files: readonly RawPath[]): Promise<Map<RawPath, number>> {
    const stat = (file: RawPath): ReturnType<typeof statIfPresent> =>
      statIfPresent(pathOnDisk(this.server.place.directory, file));
    const folders = new Set<RawPath>();
    await inBatches(
      [...new Set(files.flatMap(foldersAbove))].map((folder) => async () => {
        if ((await stat(folder))?.isDirectory()) folders.add(folder);
      }),
    );
    const sizes = new Map<RawPath, number>();
    const reachable = files.filter((file) => foldersAbove(file).every((folder) => folders.has(folder)));
    await inBatches(
      reachable.map((file) => async () => {
        const stats = await stat(file);
        if (isFileOrLink(stats)) sizes.set(file, stats.size);
      }),
    );
    return new Map([...sizes].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  /** Whether a large file is no larger than its blob, or is what that blob stands for, as in Git LFS. */
  private async isHeld(file: RawPath, blob: string | undefined, bytes: number): Promise<boolean> {
    if (blob === undefined) return false;
    if (Number(await this.git.text(['cat-file', '-s', blob])) === bytes) return true;
    if (!this.server.conversion.rewrites && !this.server.conversion.convertsLineEnds) return false;
    return (
      (await this.git.attempt(['hash-object', '--', readablePath(file)])).stdout.toString().trim() === blob
    );
  }
}
