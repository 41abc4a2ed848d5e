import { CountersignError } from '@countersign/core';
import { type Outcome, type Output, paint } from '../../kit';
import { serve, sharedDatabaseUrl } from '../../serve';

export function requireSharedDatabase(what: string): void {
  if (sharedDatabaseUrl() !== null) return;
  throw new CountersignError(
    'BAD_INPUT',
    `${what} needs a shared database. Set COUNTERSIGN_DATABASE_URL, or run \`countersign serve\`, which does its own work.`,
  );
}

export async function runWorker(output: Output): Promise<Outcome> {
  requireSharedDatabase('A worker');
  output.progress('Starting the worker');
  // It listens on loopback, where the agents that it runs find their MCP server.
  await serve({
    role: 'worker',
    port: 0,
    onReady(url, { alreadyRunning }) {
      if (alreadyRunning) {
        throw new CountersignError(
          'CONFLICT',
          'Another process has this data folder. Give each worker its own with COUNTERSIGN_HOME.',
        );
      }
      output.finish({
        value: { url },
        lines: ['The worker is taking jobs.', paint('dim', 'Stop it with Ctrl-C, or: countersign stop')],
      });
    },
  });
  return { value: null, lines: [] };
}
