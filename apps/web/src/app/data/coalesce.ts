/**
 * Runs `task` one at a time. Calls made during a run share a single further run, so each call's promise
 * settles only after a run that began after the call.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let latest = Promise.resolve();
  let waiting = false;
  const start = (): Promise<void> => {
    waiting = false;
    return task();
  };
  return () => {
    if (!waiting) latest = latest.then(start, start);
    waiting = true;
    return latest;
  };
}
