import type { Limits } from './limits';
import type { Layout } from './mounts';
import type { Variables } from './policy';

export interface Confinement {
  readonly layout: Layout;
  readonly argv: readonly string[];
  /** As the command sees it. */
  readonly cwd: string;
  readonly env: Variables;
  readonly limits: Limits;
  readonly isNeverRoot: boolean;
  /** Null for the machine's own network. Otherwise the ports of its loopback that lead to us. */
  readonly doors: { readonly ports: readonly number[]; readonly relayPort: number | null } | null;
}

export interface CommandLine {
  readonly argv: readonly string[];
  readonly env: Variables;
  /** For its descriptor 4. With this, descriptor 3 is a channel on which it hands over its doors. */
  readonly handshake?: string;
}

/** An operating system's way to confine a process. */
export interface SandboxBackend {
  readonly name: string;
  /** Whether a command has its own file tree and loopback. Otherwise paths and ports are the machine's. */
  readonly hasNamespaces: boolean;
  readonly hasOverlays: boolean;
  commandLine(confinement: Confinement): CommandLine;
  /** The first process of the confined command and the leader of its group, given the one that we started. */
  leaderOf(pid: number): number;
}
