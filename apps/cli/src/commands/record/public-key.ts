import { createPublicKey } from 'node:crypto';
import { DataFolder, signingKey } from '@countersign/workspace';

/** As PEM. The key is made when there is none yet. */
export async function ownKeyText(): Promise<string> {
  return createPublicKey(await signingKey(new DataFolder()))
    .export({ type: 'spki', format: 'pem' })
    .toString();
}
