import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import { commandEnvironment } from '../commands/environment';
import { spawnSupervised } from '../commands/spawn-supervised';
import { linkAll, replacingCommand } from '../files/copy';
import { diskUsage, removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import type { Layer } from './layers';

/**
 * One copy of a layer, made in the background for the next workspace, which takes it by renaming. Only this object
 * knows that it is complete, so what a crash leaves is never used. A failure costs only time.
 */
export class SpareCopy {
  private readonly files: string;
  private readonly home: string;
  private readonly turn = new Mutex();
  private stop = new AbortController();
  /** A layer that is evicted during the copy comes back with another id, so half a copy fits none. */
  private layerId: string | null = null;

  constructor(private readonly directory: string) {
    this.files = join(directory, 'files');
    this.home = join(directory, 'home');
  }

  prepare(layer: Layer): void {
    const { signal } = this.stop;
    this.turn
      .runExclusive(async () => {
        if (this.layerId === layer.id) return;
        await this.clear();
        if (await this.copy(layer, signal).catch(() => false)) this.layerId = layer.id;
        else await this.clear();
      })
      .catch(() => undefined);
  }

  /** Moves what it has of `paths` to `root`, and the layer's HOME to `home`. Returns the paths that are left to copy. */
  take(layer: Layer, paths: readonly string[], root: string, home: string): Promise<readonly string[]> {
    return this.turn.runExclusive(async () => {
      if (this.layerId !== layer.id) return paths;
      this.layerId = null;
      const left = [];
      for (const path of paths)
        if (!isAtTop(path) || !(await moved(join(this.files, path), join(root, path)))) left.push(path);
      await moved(this.home, home);
      return left;
    });
  }

  bytes(): Promise<number> {
    return diskUsage([this.directory]);
  }

  discard(): Promise<void> {
    this.stop.abort();
    this.stop = new AbortController();
    return this.turn.runExclusive(() => this.clear());
  }

  private clear(): Promise<void> {
    this.layerId = null;
    return removeAll(this.directory);
  }

  private async copy(layer: Layer, signal: AbortSignal): Promise<boolean> {
    await mkdir(this.directory);
    await mkdir(this.files);
    const copying = await spawnSupervised({
      argv: replacingCommand(layer.files, layer.made.filter(isAtTop)),
      cwd: this.files,
      env: commandEnvironment(),
      stdin: 'ignore',
      sink: () => undefined,
    });
    const stop = (): void => void copying.stop();
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    const { exitCode } = await copying.exited;
    signal.removeEventListener('abort', stop);
    if (exitCode !== 0) return false;
    if (await statIfPresent(layer.home)) await linkAll(layer.home, this.home);
    return true;
  }
}

/** Any folder below a workspace's top could be swapped for a link by an agent at work there, and a rename would follow it. */
function isAtTop(path: string): boolean {
  return !path.includes('/');
}

function moved(source: string, destination: string): Promise<boolean> {
  return rename(source, destination).then(
    () => true,
    () => false,
  );
}
