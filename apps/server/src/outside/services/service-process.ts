import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '@countersign/core';
import { runCommand, type CommandOptions } from '@countersign/workspace';

export type ServiceState = 'STOPPED' | 'STARTING' | 'READY' | 'FAILED';

export function isAlive({ state }: { state: ServiceState }): boolean {
  return state === 'STARTING' || state === 'READY';
}

const PROBE_INTERVAL_MS = 200;

interface Launch {
  command: CommandOptions;
  port: number;
  /** A URL with `${PORT}` in it. Otherwise an open port will do. */
  ready: string | null;
  readyWithinMs: number;
  /** The session's tree at the start. */
  tree: string;
  /** Must not reject. */
  onChange: (process: ServiceProcess) => Promise<void>;
}

/** One life of a service, from its start to its end. */
export class ServiceProcess {
  state: ServiceState = 'STARTING';
  error: string | null = null;
  changedAt = Date.now();
  readonly port: number;
  readonly tree: string;
  readonly readyUrl: URL;
  /** Resolves when it is no longer starting. */
  readonly settled: Promise<void>;
  private readonly isReadyOnTcp: boolean;
  private readonly ended: Promise<void>;
  private readonly stopping = new AbortController();

  constructor(private readonly launch: Launch) {
    this.port = launch.port;
    this.tree = launch.tree;
    this.isReadyOnTcp = launch.ready === null || launch.ready === 'tcp';
    const url = this.isReadyOnTcp ? null : launch.ready;
    this.readyUrl = new URL((url ?? 'http://127.0.0.1:${PORT}/').replaceAll('${PORT}', String(this.port)));
    this.ended = this.run();
    this.settled = this.becomeReady();
  }

  get isAlive(): boolean {
    return isAlive(this);
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.ended;
  }

  private async run(): Promise<void> {
    const { outcome, exitCode, error } = await runCommand({
      ...this.launch.command,
      signal: this.stopping.signal,
    });
    this.stopping.abort();
    if (outcome !== 'cancelled') this.error ??= error ?? `It exited with ${exitCode ?? 0}. Read its log.`;
    this.state = this.error === null ? 'STOPPED' : 'FAILED';
    this.changedAt = Date.now();
    await this.launch.onChange(this);
  }

  private async becomeReady(): Promise<void> {
    const { readyWithinMs, onChange } = this.launch;
    const deadline = AbortSignal.timeout(readyWithinMs);
    const signal = AbortSignal.any([this.stopping.signal, deadline]);
    while (!signal.aborted) {
      if ((await this.answers(signal)) && this.isAlive) {
        this.state = 'READY';
        return onChange(this);
      }
      await sleep(PROBE_INTERVAL_MS);
    }
    if (deadline.aborted) {
      this.error = `${this.isReadyOnTcp ? `Port ${this.port}` : this.readyUrl.href} was not ready within ${formatDuration(readyWithinMs)}. Have it listen on $PORT, or raise its timeout.`;
    }
    return this.stop();
  }

  private async answers(signal: AbortSignal): Promise<boolean> {
    try {
      if (this.isReadyOnTcp) {
        const socket = connect({ host: 'localhost', port: this.port, signal });
        await once(socket, 'connect').finally(() => socket.destroy());
        return true;
      }
      // A redirect could lead off this machine.
      const response = await fetch(this.readyUrl, { signal, redirect: 'manual' });
      await response.body?.cancel();
      return response.status < 400;
    } catch {
      return false;
    }
  }
}
