import type { Mount } from './mounts';

interface Confinement {
  readonly mounts: readonly Mount[];
  readonly network: boolean;
}

/** An operating system's way to confine a process. */
export interface SandboxBackend {
  readonly name: string;
  readonly program: string;
  /** What to do when it is missing or does not work. */
  readonly remedy: string;
  /** The program's arguments, up to the command. */
  arguments(confinement: Confinement): string[];
  /** The process group of the confined command, given the id of the process that we started. */
  groupOf(pid: number): number;
}
