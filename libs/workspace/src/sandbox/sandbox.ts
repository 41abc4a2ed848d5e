import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import type { SandboxBackend } from './backend';
import { type Environment, homeOf, ownDownloads, scratchFolders, serviceSockets } from './host-paths';
import { planMounts } from './mounts';

/** Where paths nest, the deepest decides. All that is not named can be read and not written. */
export interface SandboxPolicy {
  /** The top of the checkout that the command works in. */
  readonly checkout: string;
  /** Besides temporary files and tool caches. `~/` is HOME. One that is missing is made, as a folder. */
  readonly alsoWritable: readonly string[];
  readonly readOnly: readonly string[];
  readonly hidden: readonly string[];
  readonly network: boolean;
}

/** The limits of one command. Give it to `spawnSupervised`, or put it in `RunControls`. */
export class Sandbox {
  constructor(
    readonly backend: SandboxBackend,
    private readonly policy: SandboxPolicy,
  ) {}

  /** The same limits, around another checkout. */
  around(checkout: string): Sandbox {
    return new Sandbox(this.backend, { ...this.policy, checkout });
  }

  /** The command line that runs `argv` inside. `env` is the command's, and says where its caches are. */
  async wrap(argv: readonly string[], env: Environment): Promise<string[]> {
    const { checkout, alsoWritable, readOnly, hidden, network } = this.policy;
    const writable = [
      ...scratchFolders(env),
      ...alsoWritable.map((path) => path.replace(/^~(?=\/)/, () => homeOf(env))),
    ];
    const downloads = ownDownloads(env);
    // Inside, HOME is read-only. What cannot be made here could not be made without a sandbox either.
    const missing = [...writable, downloads].filter((folder) => !existsSync(folder));
    await Promise.allSettled(missing.map((folder) => mkdir(folder, { recursive: true })));
    const mounts = planMounts({
      write: [checkout, ...writable],
      read: [...readOnly, downloads],
      none: [...hidden, ...serviceSockets(env)],
    });
    return [this.backend.program, ...this.backend.arguments({ mounts, network }), ...argv];
  }
}
