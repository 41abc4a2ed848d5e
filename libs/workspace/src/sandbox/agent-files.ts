import { constants } from 'node:fs';
import { open, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { refreshedSignIn } from '@countersign/core';
import { clearWay, isPlainlyAt } from '../files/copy';
import { replaceFile } from '../host/files';
import type { Home } from './home';
import { follow } from './mounts';
import type { AgentFiles } from './policy';

/** A refresh token may serve only once, so the user's own agent needs the new one soon. */
const WRITE_BACK_MS = 2000;
const LARGEST_SIGN_IN_BYTES = 2 ** 20;

/** Lends an agent the user's settings and sign-in. Only refreshed tokens find their way back. */
export class LentAgentFiles {
  /** Folders of settings, which are too large to copy and are shown instead. */
  readonly readable: string[] = [];
  /** Each sign-in, as the agent last had it. */
  private readonly known = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  private writing = Promise.resolve();

  constructor(
    private readonly files: AgentFiles,
    private readonly home: Home,
  ) {}

  async open(): Promise<void> {
    const { settings, signIn } = this.files;
    for (const [name, source] of Object.entries({ ...settings, ...signIn })) {
      const found = follow(source);
      // A sign-in that only the agent has stays its own.
      if (!found && Object.hasOwn(signIn, name)) continue;
      const place = await clearWay(this.home.folder, name);
      if (found?.isFolder) {
        this.readable.push(found.real);
        if (found.real !== join(this.home.path, name)) await symlink(found.real, place);
      } else if (found) {
        const content = await readFile(source);
        await this.home.lend({ [name]: content });
        if (Object.hasOwn(signIn, name)) this.known.set(name, content.toString());
      }
    }
    if (this.known.size > 0) this.timer = setInterval(() => void this.writeBack(), WRITE_BACK_MS).unref();
  }

  close(): Promise<void> {
    clearInterval(this.timer);
    return this.writeBack();
  }

  private writeBack(): Promise<void> {
    const all = (): Promise<unknown> =>
      Promise.allSettled([...this.known.keys()].map((name) => this.take(name)));
    return (this.writing = this.writing.then(all).then(() => undefined));
  }

  private async take(name: string): Promise<void> {
    const source = follow(this.files.signIn[name] ?? '')?.real;
    if (source === undefined || !(await isPlainlyAt(this.home.folder, name, 'any'))) return;
    const copy = await readSmallFile(join(this.home.folder, name));
    if (copy === null || copy === this.known.get(name)) return;
    this.known.set(name, copy);
    const refreshed = refreshedSignIn(await readFile(source, 'utf8'), copy);
    if (refreshed !== null) await replaceFile(source, refreshed);
  }
}

async function readSmallFile(path: string): Promise<string | null> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    return stats.isFile() && stats.size <= LARGEST_SIGN_IN_BYTES ? await file.readFile('utf8') : null;
  } finally {
    await file.close();
  }
}
