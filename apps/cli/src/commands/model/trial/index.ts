import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { CountersignError, requireAgentName, trialSettings } from '@countersign/core';
import { DataFolder } from '@countersign/workspace';
import type { Outcome, Output } from '../../../kit';
import { Client } from '../../../kit/client';
import { Interrupted } from '../../../kit/exit-codes';
import { addProject } from '../../../projects/projects';
import { serve } from '../../../serve';
import { reportOf } from './report';
import { createShop } from './shop';
import { type TaskResult, TASKS } from './tasks';

/** Runs on a server of its own, with the user's keys and sign-ins, so that nothing of it stays in their record. */
export async function runTrial(name: string, output: Output): Promise<Outcome> {
  if (process.env['COUNTERSIGN_URL']) {
    const message =
      "--full needs the config.yml and the keys of the server. Run it on the server's machine, without COUNTERSIGN_URL.";
    throw new CountersignError('BAD_INPUT', message);
  }
  const own = new DataFolder();
  requireAgentName(await own.readSettings(), name);
  const settings = trialSettings(await own.readSettingsText(), name);
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'countersign-trial-')));
  const results: TaskResult[] = [];
  try {
    process.env['COUNTERSIGN_HOME'] = path.join(root, 'data');
    delete process.env['COUNTERSIGN_DATABASE_URL'];
    await new DataFolder().writeSettingsText(settings);
    const shop = path.join(root, 'shop');
    await createShop(shop);
    output.progress('Starting a server for the trial');
    await serve({
      port: 0,
      temporary: true,
      async onReady(url, { stopping }) {
        const client = new Client(url, await new DataFolder().operatorToken());
        const { id: projectId } = await addProject(client, output, shop);
        for (const { title, perform } of TASKS) {
          output.progress(title);
          const result = await perform({ client, projectId, stopping }).catch((error: unknown) => {
            if (!stopping.aborted) throw error;
          });
          if (!result) return;
          results.push(result);
        }
      },
    });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
  if (results.length < TASKS.length) throw new Interrupted('Stopped the trial, and deleted its folder.');
  return reportOf(name, results);
}
