import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { CountersignError } from '@countersign/core';
import { readIfPresent } from '../files/if-present';
import type { DataFolder } from '../host';
import { keptSecret } from '../host/files';

export const KEY_FILE = 'receipt-key.pem';
const PUBLIC_KEY = /-----BEGIN PUBLIC KEY-----([^-]+)-----END PUBLIC KEY-----/g;

/** The data folder's Ed25519 key, made on first use. */
export async function signingKey(folder: DataFolder): Promise<KeyObject> {
  return createPrivateKey(await keptSigningKey(folder));
}

/** The same as PEM. A folder that has none yet gets `offered`. */
export function keptSigningKey(folder: DataFolder, offered?: string): Promise<string> {
  const generate = (): string =>
    generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
  return keptSecret(folder.path(KEY_FILE), () => offered ?? generate());
}

/** Null when this data folder has never signed. */
export async function ownPublicKey(folder: DataFolder): Promise<KeyObject | null> {
  const pem = await readIfPresent(folder.path(KEY_FILE));
  return pem && createPublicKey(pem);
}

/** Every key in a PEM file, also one that was indented or joined into a line on its way into a CI's settings. */
export function parsePublicKeys(fileName: string, text: string): KeyObject[] {
  const problem = `${fileName} is not a file of Ed25519 public keys. Write one with \`countersign receipt key\`.`;
  try {
    const keys = [...text.matchAll(PUBLIC_KEY)].map(([, body = '']) =>
      createPublicKey({ key: Buffer.from(body, 'base64'), type: 'spki', format: 'der' }),
    );
    if (keys.length > 0 && keys.every((key) => key.asymmetricKeyType === 'ed25519')) return keys;
  } catch (cause) {
    throw new CountersignError('BAD_INPUT', problem, { cause });
  }
  throw new CountersignError('BAD_INPUT', problem);
}
