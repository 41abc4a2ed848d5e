import type { ChildProcess } from 'node:child_process';
import { mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { Server } from 'node:net';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { listOf } from '@countersign/core';
import { removeAll } from '../files/folders';
import { LentAgentFiles } from './agent-files';
import type { CommandLine, SandboxBackend } from './backend';
import { FolderSize } from './folder-size';
import { Home } from './home';
import { type Limits, limitsOf, LimitWatch, TEMPORARY_FOLDERS } from './limits';
import { folderAt, follow, type Layout, type Mount, planLayout } from './mounts';
import { Gateway } from './network/gateway';
import { CHECKOUT_PATH, expandHome, userHome } from './paths';
import type { SandboxPolicy, Variables } from './policy';
import { type RegistrySettings, registrySettings } from './registries';
import { SYSTEM_FOLDERS, systemSecrets } from './system-folders';
import { programFiles, toolchainFolders } from './toolchain-folders';
import { certificateFiles, proxyVariables } from './variables';

/** What the sandbox did to a command. */
export interface SandboxReport {
  /** Sentences, each with the step that lifts the restriction. */
  readonly notices: readonly string[];
  /** The machine kept it from doing its work. */
  readonly isMachineFault: boolean;
}

interface Start {
  readonly argv: readonly string[];
  /** As the command sees it. */
  readonly cwd: string;
  readonly env: Variables;
  readonly path: readonly string[];
}

/** One command's sandbox, from before its start until after its end. */
export class Launch {
  private readonly limits: Limits;
  private readonly registries: RegistrySettings;
  private readonly home: Home;
  private readonly agentFiles: LentAgentFiles;
  private readonly gateway: Gateway | null;
  private watch: LimitWatch | undefined;
  private endGuard: (() => Promise<void>) | undefined;

  private constructor(
    private readonly backend: SandboxBackend,
    private readonly policy: SandboxPolicy,
    private readonly scratch: string,
  ) {
    this.limits = limitsOf(policy.limits);
    this.registries = registrySettings(policy.isSetup);
    this.home = new Home(backend, policy, scratch);
    this.agentFiles = new LentAgentFiles(policy.agentFiles, this.home);
    const { network, hosts, trustedHosts } = policy;
    const reachable =
      network === 'deny'
        ? { hosts: [], trustedHosts }
        : { hosts, trustedHosts: [...trustedHosts, ...this.registries.hosts] };
    this.gateway = network === 'allow' ? null : new Gateway(reachable, policy);
  }

  static async create(backend: SandboxBackend, policy: SandboxPolicy): Promise<Launch> {
    await mkdir(policy.scratch, { recursive: true });
    return new Launch(
      backend,
      policy,
      await realpath(await mkdtemp(join(policy.scratch, `${process.pid}-`))),
    );
  }

  async commandLine({ argv, cwd, env, path }: Start): Promise<CommandLine> {
    const { backend, policy, gateway, home, limits } = this;
    if (policy.guard?.checkout === policy.checkout) this.endGuard = await policy.guard.begin(backend, policy);
    if (!backend.hasNamespaces) await gateway?.listenOnMachine();
    const layout = await this.layOut(path);
    const own = {
      ...(backend.hasNamespaces
        ? // Under root, Yarn 1 would look for its cache in /usr/local.
          { HOME: userHome(), XDG_CACHE_HOME: join(userHome(), '.cache') }
        : { HOME: home.path, TMPDIR: join(this.scratch, 'tmp') }),
      ...(gateway && proxyVariables(gateway.proxyPort)),
    };
    const doors = gateway && { ports: gateway.ports, relayPort: gateway.relayPort };
    return backend.commandLine({
      layout,
      argv,
      cwd,
      env: { ...own, ...env },
      limits,
      doors,
      isNeverRoot: policy.isNeverRoot,
    });
  }

  /** Call it as soon as the process is there. */
  attach(child: ChildProcess, { handshake }: CommandLine): void {
    // What setup leaves in HOME is its result, and no more temporary than its checkout.
    const onDisk = this.policy.isSetup ? null : new FolderSize([this.scratch, this.home.folder]);
    const begin = (): void => {
      const leader = this.backend.leaderOf(child.pid ?? 0);
      this.watch = new LimitWatch(leader, this.limits, onDisk, () => child.kill('SIGKILL'));
      if (this.backend.hasNamespaces) this.gateway?.begin(leader);
    };
    const [, , , , options] = child.stdio;
    if (handshake === undefined || !(options instanceof Writable)) {
      begin();
      return;
    }
    options.on('error', () => undefined).end(handshake);
    // Killed in its first moments, bubblewrap leaves its child. That one's doorman then fails, and nothing runs.
    child.once('exit', () => child.connected && child.disconnect());
    child.on('message', (message, listener) => {
      if (typeof message === 'number' && listener instanceof Server) this.gateway?.adopt(message, listener);
      if (message !== 'ready' || !child.connected) return;
      if (this.gateway?.hasProxy === false) return void child.kill('SIGKILL');
      begin();
      child.disconnect();
    });
  }

  leaderOf(pid: number): number {
    return this.backend.leaderOf(pid);
  }

  /** Never rejects. */
  async close(): Promise<SandboxReport> {
    this.watch?.close();
    this.gateway?.close();
    await this.endGuard?.().catch(() => undefined);
    await this.agentFiles.close();
    await this.home.close().catch(() => undefined);
    await removeAll(this.scratch).catch(() => undefined);
    return this.report();
  }

  report(): SandboxReport {
    const hosts = [...(this.gateway?.proxy.refused ?? [])];
    const missed = this.policy.isSetup ? (this.gateway?.proxy.unreachable() ?? []) : [];
    const notices = [
      !this.watch && 'The sandbox did not start. Its output says why; `countersign doctor` tries it out.',
      this.watch?.exceeded,
      hosts.length > 0 &&
        `The sandbox refused ${listOf(hosts, 5)}. To allow that, add \`network: { allow: ${JSON.stringify(hosts.slice(0, 5))} }\` to countersign.yml.`,
      missed.length > 0 && `This machine could not reach ${listOf(missed, 5)}. Check its network and proxy.`,
    ].filter((notice) => typeof notice === 'string');
    return { notices, isMachineFault: !this.watch || missed.length > 0 };
  }

  private async layOut(path: readonly string[]): Promise<Layout> {
    const { policy, home, agentFiles, registries } = this;
    const own = [...(await this.ownFolders()), ...(await home.open())];
    await home.lend(registries.files);
    await agentFiles.open();
    const writable = policy.writable.map(expandHome);
    // What cannot be made here could not be made without a sandbox either.
    await Promise.allSettled(writable.map((folder) => mkdir(folder, { recursive: true })));
    const shared = writable.map((folder) => follow(folder)?.real);
    const layout = planLayout({
      own: own.filter((mount) => !shared.includes(mount.path)),
      ownFiles: this.backend.hasNamespaces ? home.lentPaths() : [],
      ways: [userHome(), ...(policy.checkoutAt === 'fixed' ? [] : [policy.checkout])],
      writable,
      readable: [
        ...SYSTEM_FOLDERS,
        ...programFiles([process.execPath]),
        ...toolchainFolders(path, policy.hidden),
        ...[...certificateFiles(), ...registries.readable, ...agentFiles.readable],
        ...policy.readable.map(expandHome),
      ],
      hidden: [...policy.hidden, ...(await systemSecrets())],
    });
    await home.makeRoomFor(layout);
    return layout;
  }

  private async ownFolders(): Promise<Mount[]> {
    const { checkoutAt } = this.policy;
    const checkout = await realpath(this.policy.checkout);
    if (this.backend.hasNamespaces) {
      return [
        ...TEMPORARY_FOLDERS.map((path) => ({ kind: 'temporary' as const, path })),
        ...(checkoutAt === 'own' ? [] : [folderAt(CHECKOUT_PATH, checkout)]),
        ...(checkoutAt === 'fixed' ? [] : [folderAt(checkout, checkout)]),
      ];
    }
    const temporary = join(this.scratch, 'tmp');
    await mkdir(temporary);
    return [folderAt(temporary, temporary), folderAt(checkout, checkout)];
  }
}
