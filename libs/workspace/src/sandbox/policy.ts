import type { ProjectConfig } from '@countersign/core';
import type { SandboxBackend } from './backend';
import type { Neighbours } from './network/neighbours';

export type Variables = Readonly<Record<string, string>>;

/** Files of the user's that an agent finds in its HOME: their paths on the machine, by their paths from HOME. */
export interface AgentFiles {
  /** It gets them anew at each start, and its changes go nowhere. */
  readonly settings: Variables;
  /** The same, but tokens that it refreshes are written back. */
  readonly signIn: Variables;
}

/** Looks after one checkout while a confined command can write to it. */
export interface CheckoutGuard {
  readonly checkout: string;
  /** Gives what to call when the command has ended. */
  begin(backend: SandboxBackend, policy: SandboxPolicy): Promise<() => Promise<void>>;
}

/** What a command gets besides the system and the machine's toolchains. Where paths nest, the deepest decides. */
export interface SandboxPolicy {
  /** The top of the checkout that it works in. */
  readonly checkout: string;
  /** Where it sees that: at the path that all checkouts have, at its own, or at the first and also the second. */
  readonly checkoutAt: 'fixed' | 'own' | 'both';
  /** It does nothing once the sandbox has been moved around another checkout. */
  readonly guard: CheckoutGuard | null;
  /** A folder of the server's, for what lasts as long as one command. */
  readonly scratch: string;
  /** `~/` is HOME. */
  readonly readable: readonly string[];
  /** Shared with the machine. One that is missing is made, as a folder. */
  readonly writable: readonly string[];
  /** Never seen, even below a folder that is. */
  readonly hidden: readonly string[];

  readonly variables: Variables;
  /** Setup also gets the credentials of the package registries, and `setupVariables`. */
  readonly isSetup: boolean;
  readonly setupVariables: Variables;
  /** They come first on PATH. */
  readonly toolFolders: readonly string[];

  /** `listed` is the package registries, `hosts` and `trustedHosts`. `deny` leaves only the last. */
  readonly network: 'allow' | 'listed' | 'deny';
  /** Named by a repository, so a name that leads to a private address is refused. */
  readonly hosts: readonly string[];
  readonly trustedHosts: readonly string[];
  /** Running commands whose ports it finds on its own loopback. */
  readonly neighbours: Neighbours | null;
  /** Whether it becomes one of them. A number is a port of its own that also answers on the machine. */
  readonly serves: boolean | number;

  readonly limits: ProjectConfig['limits'];
  /** PostgreSQL and its like refuse to run as root. This makes root look like nobody, with the same files. */
  readonly isNeverRoot: boolean;

  /** What setup left in HOME, oldest first. It is there, and is never written to. */
  readonly setupHomes: readonly string[];
  /** Where its HOME outlasts it. While one command has that, the next gets one that is thrown away. */
  readonly keptHome: string | null;
  readonly agentFiles: AgentFiles;
}

export const STRICTEST: Omit<SandboxPolicy, 'checkout' | 'scratch'> = {
  checkoutAt: 'fixed',
  guard: null,
  readable: [],
  writable: [],
  hidden: [],
  variables: {},
  isSetup: false,
  setupVariables: {},
  toolFolders: [],
  network: 'deny',
  hosts: [],
  trustedHosts: [],
  neighbours: null,
  serves: false,
  limits: {},
  isNeverRoot: false,
  setupHomes: [],
  keptHome: null,
  agentFiles: { settings: {}, signIn: {} },
};
