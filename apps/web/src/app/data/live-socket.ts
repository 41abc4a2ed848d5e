import { Injectable, signal } from '@angular/core';
import type { ClientToServerEvents, Invalidation, ServerToClientEvents, Watch } from '@countersign/api';
import { io, type Socket } from 'socket.io-client';

const ACKNOWLEDGEMENT_TIMEOUT_MS = 10_000;

interface Watcher {
  watches: readonly Watch[];
  onStale: () => void;
}

/** The page's one socket. A watch stays in force for as long as any watcher holds it. */
@Injectable({ providedIn: 'root' })
export class LiveSocket {
  private readonly socket: Socket<ServerToClientEvents, ClientToServerEvents> = io({
    transports: ['websocket'],
    reconnectionDelayMax: 3000,
  });
  private readonly watchers = new Set<Watcher>();
  private readonly lost = signal(false);
  readonly offline = this.lost.asReadonly();

  constructor() {
    this.socket.on('connect', () => {
      this.lost.set(false);
      for (const watcher of this.watchers) void this.announce(watcher);
    });
    this.socket.on('disconnect', () => this.lost.set(true));
    this.socket.on('connect_error', () => this.lost.set(true));
    this.socket.on('invalidate', (event) => {
      for (const { watches, onStale } of this.watchers) {
        if (watches.some((watch) => covers(watch, event))) onStale();
      }
    });
  }

  /**
   * Calls `onStale` whenever a fetch is due: at the start, after each invalidation and after a reconnect.
   * One call always follows the server's acknowledgement, so no change falls between fetch and watch.
   * Returns the function that ends the watches.
   */
  watch(watches: readonly Watch[], onStale: () => void): () => void {
    const watcher = { watches, onStale };
    this.watchers.add(watcher);
    if (this.socket.connected) void this.announce(watcher);
    else onStale();
    return () => this.release(watcher);
  }

  /** For when an answer shows that an invalidation was missed. */
  refreshAll(): void {
    for (const { onStale } of this.watchers) onStale();
  }

  private async announce(watcher: Watcher): Promise<void> {
    await Promise.all(watcher.watches.map((watch) => this.acknowledged(watch)));
    if (this.watchers.has(watcher)) watcher.onStale();
  }

  /** Also settles on a disconnect or a timeout: the fetch is still due, and a reconnect announces again. */
  private acknowledged(watch: Watch): Promise<void> {
    return new Promise((resolve) =>
      this.socket.timeout(ACKNOWLEDGEMENT_TIMEOUT_MS).emit('watch', watch, () => resolve()),
    );
  }

  private release(watcher: Watcher): void {
    this.watchers.delete(watcher);
    if (!this.socket.connected) return;
    const held = [...this.watchers].flatMap(({ watches }) => watches);
    for (const watch of watcher.watches) {
      if (!held.some(({ kind, id }) => kind === watch.kind && id === watch.id))
        this.socket.emit('unwatch', watch);
    }
  }
}

function covers(watch: Watch, event: Invalidation): boolean {
  return watch.kind === event.kind && (watch.id === undefined || watch.id === event.id);
}
