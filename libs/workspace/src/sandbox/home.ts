import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { clearWay, copyExactly, forceFolder, isPlainlyAt } from '../files/copy';
import { statIfPresent } from '../files/if-present';
import type { SandboxBackend } from './backend';
import { type Cache, knownCaches, PNPM_STORE } from './caches';
import { follow, folderAt, type Layout, type Mount, outerOf } from './mounts';
import { isWithin, userHome } from './paths';
import type { SandboxPolicy } from './policy';
import { FILES_WITH_CREDENTIALS } from './registries';

const inUse = new Set<string>();

/** One command's HOME: a folder of its own, with the user's caches and what setup left showing through. */
export class Home {
  /** Where it is on the machine. */
  readonly folder: string;
  /** Where the command sees it. */
  readonly path: string;
  private readonly lent: string[] = [];

  constructor(
    private readonly backend: SandboxBackend,
    private readonly policy: SandboxPolicy,
    private readonly scratch: string,
  ) {
    const { keptHome } = policy;
    this.folder = keptHome === null || inUse.has(keptHome) ? join(scratch, 'home') : keptHome;
    this.path = backend.hasNamespaces ? (follow(userHome())?.real ?? userHome()) : this.folder;
    inUse.add(this.folder);
  }

  /** Fills it, and gives its mounts. */
  async open(): Promise<Mount[]> {
    const isNew = (await mkdir(this.folder, { recursive: true, mode: 0o700 })) !== undefined;
    if (!isNew) await utimes(this.folder, new Date(), new Date());
    const caches = knownCaches();
    const latest = this.policy.setupHomes.findLast((folder) => existsSync(folder));
    const overlaid = this.backend.hasOverlays ? caches.map(({ name }) => name) : [];
    if (isNew && latest !== undefined) await copyExcept(latest, this.folder, '.', overlaid);
    const mounts = [folderAt(this.path, this.folder)];
    for (const cache of caches) mounts.push(...(await this.mountOf(cache)));
    // pnpm would put its store in the checkout, because it cannot link from HOME to there.
    const store = join(this.path, PNPM_STORE);
    await this.lend({ '.config/pnpm/rc': `store-dir=${store}\n` });
    await this.lend({ '.config/pnpm/config.yaml': `storeDir: ${JSON.stringify(store)}\n` });
    return mounts;
  }

  /** Files that are there for as long as the command runs. */
  async lend(files: Readonly<Record<string, string | Buffer>>): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      await writeFile(await clearWay(this.folder, name), content, { mode: 0o600, flag: 'wx' });
      this.lent.push(name);
    }
  }

  lentPaths(): string[] {
    return this.lent.map((name) => join(this.path, name));
  }

  /** Makes room for what shows in it. An earlier command may have left a link where a mount belongs. */
  async makeRoomFor(layout: Layout): Promise<void> {
    const { hasNamespaces } = this.backend;
    const top = hasNamespaces ? this.path : userHome();
    for (const mount of layout.filter(({ path }) => path !== top && isWithin(path, top))) {
      const name = relative(top, mount.path);
      const outer = outerOf(layout, mount.path);
      if (hasNamespaces) {
        if (outer?.path !== top) continue;
        const isFile = mount.kind === 'link' || ('isFolder' in mount && !mount.isFolder);
        await (isFile ? clearWay : forceFolder)(this.folder, name);
      } else if ('source' in mount && !(outer && isWithin(outer.path, top)) && !this.isOurs(mount.path)) {
        await symlink(mount.source, await clearWay(this.folder, name));
      }
    }
  }

  async close(): Promise<void> {
    try {
      const names = [...this.lent, ...(this.policy.isSetup ? FILES_WITH_CREDENTIALS : [])];
      for (const name of this.folder === this.policy.keptHome ? names : []) {
        if (await isPlainlyAt(this.folder, name, 'any'))
          await rm(join(this.folder, name), { recursive: true, force: true });
      }
    } finally {
      inUse.delete(this.folder);
    }
  }

  private isOurs(path: string): boolean {
    return [this.folder, this.scratch, this.policy.checkout].some((folder) => isWithin(path, folder));
  }

  private async mountOf({ name, source, use }: Cache): Promise<Mount[]> {
    const path = join(this.backend.hasNamespaces ? this.path : userHome(), name);
    const users = existsSync(source) ? [source] : [];
    if (!this.backend.hasOverlays) {
      const isNeeded = use === 'PROGRAMS' && !this.policy.isSetup && !existsSync(join(this.folder, name));
      return isNeeded ? users.map((folder) => folderAt(path, folder, 'read')) : [];
    }
    const lowers = [...users];
    for (const home of this.policy.setupHomes)
      if (await isPlainlyAt(home, name, 'folder')) lowers.push(join(home, name));
    if (lowers.length === 0) return [];
    const work = await forceFolder(this.scratch, `work/${name.replaceAll('/', '-')}`);
    return [{ kind: 'overlay', path, lowers, upper: await forceFolder(this.folder, name), work }];
  }
}

/** Takes out of setup's HOME what only an install would read. */
export async function dropDownloads(home: string): Promise<void> {
  for (const { name, use } of knownCaches())
    if (use === 'DOWNLOADS' && (await isPlainlyAt(home, name, 'any'))) await clearWay(home, name);
}

async function copyExcept(
  from: string,
  to: string,
  folder: string,
  except: readonly string[],
): Promise<void> {
  for (const name of await readdir(join(from, folder)).catch(() => [])) {
    const path = posix.join(folder, name);
    if (except.includes(path)) continue;
    const isFolder = (await statIfPresent(join(from, path)))?.isDirectory();
    // Near the top lie mostly empty mount points, for which a process would cost too much.
    if (isFolder && (path.split('/').length < 4 || except.some((one) => one.startsWith(`${path}/`))))
      await copyExcept(from, to, path, except);
    else await copyExactly(join(from, path), await clearWay(to, path));
  }
}
