import { spawnSync } from 'node:child_process';
import { messageOf } from '@countersign/core';
import type { SetupContext } from './dialogue';
import { hasSeenSetup } from './seen';

/** Opens the set-up, once for a data folder and only for a person. Whatever happens in it, the server serves on. */
export async function offerSetup(context: SetupContext): Promise<void> {
  const { output } = context;
  if (!output.interactive || !output.onTerminal || output.json || process.env['CI']) return;
  if (hasSeenSetup() || isBackgroundJob()) return;
  const { runSetup } = await import('./dialogue');
  await runSetup(context).catch((error: unknown) => {
    output.warn(`${messageOf(error)} Then go on with: countersign setup`);
  });
}

/** After `countersign &`, reading the terminal would suspend the process, and the server with it. */
function isBackgroundJob(): boolean {
  const { status, stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(process.pid)], {
    encoding: 'utf8',
  });
  return status === 0 && !stdout.includes('+');
}
