import { effect, type Signal, signal } from '@angular/core';

/** The time, renewed each second for as long as `running` holds. Call this in an injection context. */
export function stopwatch(running: Signal<boolean>): Signal<number> {
  const now = signal(Date.now());
  effect((onCleanup) => {
    if (!running()) return;
    const timer = setInterval(() => now.set(Date.now()), 1000);
    onCleanup(() => clearInterval(timer));
  });
  return now;
}
