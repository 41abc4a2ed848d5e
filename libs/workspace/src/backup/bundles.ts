import { appendFileSync, existsSync } from 'node:fs';
import { copyFile, open, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Store } from '../git';

const SHA256_HEADER = header('sha256');

/**
 * Writes a git bundle of every object. `git bundle create` would leave out those that only the database
 * names, such as the commit of a landing that is under way.
 */
export async function writeBundle(store: Store, file: string): Promise<void> {
  // Refs first: the store is neither packed nor purged meanwhile, so the later list holds all that they need.
  const refs = await store.git.bytes(['for-each-ref', '--format=%(objectname) %(refname)']);
  const input = await store.git.bytes(['cat-file', '--batch-all-objects', '--batch-check=%(objectname)']);
  await writeFile(file, `${header(store.objects.format)}${refs.toString()}\n`);
  const failures: unknown[] = [];
  const append = (chunk: Buffer): void => {
    try {
      if (failures.length === 0) appendFileSync(file, chunk);
    } catch (error) {
      failures.push(error);
    }
  };
  await store.git.stream(['pack-objects', '--quiet', '--stdout', '--delta-base-offset'], append, { input });
  if (failures.length > 0) throw failures[0];
  // A bundle has no way to say where a shallow clone's history ends.
  const shallow = path.join(store.directory, 'shallow');
  if (existsSync(shallow)) await copyFile(shallow, `${file}.shallow`);
}

export async function storeFromBundle(file: string, directory: string): Promise<void> {
  const start = Buffer.alloc(SHA256_HEADER.length);
  const handle = await open(file);
  await handle.read(start).finally(() => handle.close());
  const store = await Store.open(directory, {
    objectFormat: start.toString() === SHA256_HEADER ? 'sha256' : 'sha1',
  });
  if (existsSync(`${file}.shallow`)) await copyFile(`${file}.shallow`, path.join(directory, 'shallow'));
  const refs = (await store.git.bytes(['bundle', 'unbundle', file])).toString();
  await store.git.bytes(['update-ref', '--stdin'], { input: refs.replace(/^(\w+) (.+)$/gm, 'create $2 $1') });
}

function header(objectFormat: string): string {
  return `# v3 git bundle\n@object-format=${objectFormat}\n`;
}
