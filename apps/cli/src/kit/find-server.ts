import { CountersignError } from '@countersign/core';
import { DataFolder } from '@countersign/workspace';
import { Client } from './client';
import type { Output } from './output';
import { withSpinner } from './spinner';

export async function findServer(): Promise<Client | null> {
  const folder = new DataFolder();
  const url = configuredUrl() ?? (await folder.runningServer())?.url;
  return url === undefined ? null : new Client(url, await folder.operatorToken());
}

export async function startServer(output: Output): Promise<Client> {
  const { startInBackground } = await import('../serve');
  const url = await withSpinner(output, 'Starting the server', startInBackground);
  output.tell(`Started the server in the background, at ${url}. Stop it with: countersign stop`);
  return new Client(url, await new DataFolder().operatorToken());
}

function configuredUrl(): string | undefined {
  const typed = process.env['COUNTERSIGN_URL']?.trim();
  if (!typed) return undefined;
  const url = URL.parse(typed);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url.origin;
  throw new CountersignError(
    'BAD_INPUT',
    `COUNTERSIGN_URL is "${typed}". Give an address that starts with http:// or https://, or unset it.`,
  );
}
