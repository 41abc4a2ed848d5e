import { delimiter, join, relative } from 'node:path';
import type { CommandLine, SandboxBackend } from './backend';
import { Launch } from './launch';
import { CHECKOUT_PATH, isWithin, userHome } from './paths';
import { type SandboxPolicy, STRICTEST, type Variables } from './policy';
import { registrySettings } from './registries';
import { toolPath } from './toolchain-folders';
import { machineProxyVariables, machineVariables, withheldFrom } from './variables';

type Place = Pick<SandboxPolicy, 'checkout' | 'scratch'>;

/**
 * What a project's command gets. Give it to `spawnSupervised`, or put it in `RunControls`.
 * With no backend nothing confines the command, and only its variables are chosen.
 */
export class Sandbox {
  readonly policy: SandboxPolicy;

  constructor(
    readonly backend: SandboxBackend | null,
    policy: Place & Partial<SandboxPolicy>,
  ) {
    this.policy = { ...STRICTEST, ...policy };
  }

  /** Whether two commands can listen on one port. */
  get hasOwnLoopback(): boolean {
    return this.hasNamespaces && this.policy.network !== 'allow';
  }

  /** Whether it sees its checkout at the path that all checkouts have. */
  get isAtFixedPath(): boolean {
    return this.hasNamespaces && this.policy.checkoutAt !== 'own';
  }

  private get hasNamespaces(): boolean {
    return this.backend?.hasNamespaces ?? false;
  }

  /** Paths, hosts and variables are added to those that it has. Anything else is replaced. */
  with(more: Partial<SandboxPolicy>): Sandbox {
    const { policy } = this;
    const lists = (['readable', 'writable', 'hidden', 'hosts', 'trustedHosts'] as const).map(
      (key): [string, string[]] => [key, [...policy[key], ...(more[key] ?? [])]],
    );
    const variables = { ...policy.variables, ...more.variables };
    return new Sandbox(this.backend, { ...policy, ...more, ...Object.fromEntries(lists), variables });
  }

  /** The path under which the command sees a path of the machine. */
  inside(path: string): string {
    const { checkout } = this.policy;
    const isMoved = this.isAtFixedPath && isWithin(path, checkout);
    return isMoved ? join(CHECKOUT_PATH, relative(checkout, path)) : path;
  }

  /** The other way round, for a path that the command has named. */
  outside(path: string): string {
    const isMoved = this.isAtFixedPath && isWithin(path, CHECKOUT_PATH);
    return isMoved ? this.policy.checkout + path.slice(CHECKOUT_PATH.length) : path;
  }

  /** The command's variables, apart from those that say where its HOME and its proxy are. */
  environment(extra: Variables = {}): Variables {
    const { network, isSetup, variables, setupVariables } = this.policy;
    return {
      ...machineVariables(),
      ...registrySettings(isSetup).variables,
      ...(this.backend && network !== 'allow' ? {} : machineProxyVariables()),
      ...(this.backend ? {} : { HOME: userHome() }),
      PATH: this.path().join(delimiter),
      ...variables,
      ...(isSetup && setupVariables),
      ...extra,
    };
  }

  /** The names of the server's variables that the command does not get. */
  withheld(extra: Variables = {}): string[] {
    const given = { ...this.environment(extra), ...machineProxyVariables(), HOME: '' };
    return withheldFrom(given);
  }

  /** Builds the sandbox for one command. The caller closes the launch. */
  async launch(
    argv: readonly string[],
    cwd: string,
    env: Variables,
  ): Promise<{ commandLine: CommandLine; launch: Launch | null }> {
    if (!this.backend) return { commandLine: { argv, env }, launch: null };
    const launch = await Launch.create(this.backend, this.policy);
    try {
      return {
        launch,
        commandLine: await launch.commandLine({ argv, cwd: this.inside(cwd), env, path: this.path() }),
      };
    } catch (error) {
      await launch.close();
      throw error;
    }
  }

  private path(): string[] {
    return [...new Set([...this.policy.toolFolders, ...toolPath(this.policy.hidden)])];
  }
}
