import type { Client } from './client';
import type { Output } from './output';

/** The server of COUNTERSIGN_URL, or the one on this data folder, which is started when it is not running. */
export async function connect(output: Output): Promise<Client> {
  const { findServer, startServer } = await import('./find-server');
  return (await findServer()) ?? startServer(output);
}
