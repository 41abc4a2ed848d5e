import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createInflate } from 'node:zlib';
import { CountersignError, messageOf } from '@countersign/core';
import { hasCode, nullWhenMissing, readTextIfPresent, statIfPresent } from '../files/if-present';
import { baseRef, type Store } from '../git';
import { asLines, filesOfPack, idsInPack, objectFiles } from './object-files';

/** Where a store's corrupt files are put. */
export const DAMAGED = 'damaged';
/** Each halves a group of objects that cannot all be read. A pack that is ruined whole is not worth more. */
const MOST_SALVAGE_ATTEMPTS = 1000;
/** Git would otherwise pass a pack's bytes on unread. */
const COPY = ['pack-objects', '-q', '--stdout', '--no-reuse-object'];

const SIGNS =
  /corrupt|inflate|unable to (read|unpack|parse)|(bad|missing|invalid|broken) (\w+ )?(object|tree|blob|ref)|not a (valid|tree) |could not read|does not hold|object file .* is empty|packfile|packed object|bad pack|not a git repository: '|\.git does not exist/i;

/** Git has no code for it. A wrong guess costs only a look at the store. */
export function looksLikeDamage(error: unknown): boolean {
  const isRefusal = error instanceof CountersignError && error.code === 'BAD_INPUT';
  return !isRefusal && SIGNS.test(messageOf(error));
}

/** The files of objects and refs that are not what they were written as. It changes nothing. */
export async function findDamage(store: Store): Promise<string[]> {
  const { loose, packs } = await objectFiles(store);
  const damaged: string[] = [];
  for (const [id, file] of loose) if (!(await isSoundObject(store, id, file))) damaged.push(file);
  for (const pack of packs) if (!(await isSoundPack(store, pack))) damaged.push(pack);
  const refs = await readdir(path.join(store.directory, 'refs'), { recursive: true, withFileTypes: true });
  for (const ref of refs.filter((entry) => entry.isFile() && !entry.name.endsWith('.lock'))) {
    const file = path.join(ref.parentPath, ref.name);
    if (!/^([0-9a-f]{40,64}$|ref: )/m.test((await readTextIfPresent(file)) ?? 'ref: ')) damaged.push(file);
  }
  return damaged;
}

/**
 * One corrupt object, or one ref to a missing one, makes git refuse to fetch into the store or to pack it. So they
 * are taken out, and then only what needs them fails. Returns the ids of the objects that are lost.
 */
export async function setAsideDamage(store: Store): Promise<string[]> {
  const lost: string[] = [];
  for (const file of await findDamage(store)) {
    const aside = path.join(store.directory, DAMAGED, randomUUID());
    await mkdir(path.dirname(aside), { recursive: true });
    if (file.endsWith('.pack')) lost.push(...(await salvage(store, file, aside)));
    else {
      await rename(file, aside).catch(nullWhenMissing);
      if (file.startsWith(store.objects.directory)) lost.push(file.split(path.sep).slice(-2).join(''));
    }
  }
  const refs = [...(await store.refs())];
  const missing = await missingAmong(store, [...lost, ...refs.map(([, object]) => object)]);
  const broken = refs.filter(([, object]) => missing.has(object));
  // With its old value, in case it has been set anew meanwhile.
  for (const [ref, object] of broken)
    await store.git.attempt(['update-ref', '--no-deref', '-d', ref, object]);
  return [...missing];
}

/** Whether the store has these commits and their files. Corrupt ones count until they are set aside. */
export async function isWhole(store: Store, commits: readonly string[]): Promise<boolean> {
  const args = ['rev-list', '--quiet', '--objects', '--no-walk', '--stdin'];
  return (await store.git.attempt(args, { input: asLines(commits) })).exitCode === 0;
}

/** By halves, so that thousands that are whole cost one look. */
export async function brokenAmong<Item extends { commits: readonly string[] }>(
  store: Store,
  items: readonly Item[],
): Promise<Item[]> {
  const commits = items.flatMap((item) => item.commits);
  // The walk also finds what only a checkpoint's parents hold, as the content of large files is.
  const walk = ['rev-list', '--quiet', '--objects', '--stdin', '--not', `--glob=${baseRef('*')}`];
  const { exitCode } = await store.git.attempt(walk, { input: asLines(commits) });
  if (exitCode === 0 && (await isWhole(store, commits))) return [];
  if (items.length <= 1) return [...items];
  const half = Math.ceil(items.length / 2);
  return [
    ...(await brokenAmong(store, items.slice(0, half))),
    ...(await brokenAmong(store, items.slice(half))),
  ];
}

async function missingAmong(store: Store, ids: readonly string[]): Promise<Set<string>> {
  const answers = await store.git.text(['cat-file', '--batch-check'], { input: asLines(ids) });
  return new Set(answers.match(/^\w+(?= missing$)/gm));
}

async function isSoundObject(store: Store, id: string, file: string): Promise<boolean> {
  const hash = createHash(store.objects.format);
  try {
    await pipeline(createReadStream(file), createInflate(), hash);
    return hash.digest('hex') === id;
  } catch (error) {
    // It may just have been packed. Any other failure to read it says nothing of its content.
    if (hasCode(error, 'ENOENT')) return true;
    if (hasCode(error, 'Z_DATA_ERROR', 'Z_BUF_ERROR', 'Z_NEED_DICT', 'EIO')) return false;
    throw error;
  }
}

/** A pack and its index each end in a checksum of all before it. */
async function isSoundPack(store: Store, pack: string): Promise<boolean> {
  const length = store.objects.format === 'sha1' ? 20 : 32;
  for (const file of filesOfPack(pack).slice(0, 2)) {
    const size = (await statIfPresent(file))?.size;
    if (size === undefined) continue;
    if (size <= length) return false;
    const hash = createHash(store.objects.format);
    const ending: Buffer[] = [];
    try {
      await pipeline(createReadStream(file, { end: size - length - 1 }), hash);
      for await (const chunk of createReadStream(file, { start: size - length }))
        ending.push(chunk as Buffer);
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return true;
      throw error;
    }
    if (!hash.digest().equals(Buffer.concat(ending))) return false;
  }
  return true;
}

/** Moves the pack aside, and copies back each object that can still be read. Returns the ids that it held. */
async function salvage(store: Store, pack: string, aside: string): Promise<string[]> {
  const ids = await idsInPack(store, pack);
  const moved = path.join(aside, 'pack', path.basename(pack));
  await mkdir(path.dirname(moved), { recursive: true });
  for (const file of filesOfPack(pack))
    await rename(file, path.join(path.dirname(moved), path.basename(file))).catch(nullWhenMissing);
  // This succeeds when only the index was hit.
  await store.git.attempt(['index-pack', moved]);
  const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(aside) };
  const groups = [await idsInPack(store, moved)];
  for (const [attempt, group] of groups.entries()) {
    if (attempt === MOST_SALVAGE_ATTEMPTS) break;
    const copy = await store.git.attempt(COPY, { input: asLines(group), env });
    const half = Math.ceil(group.length / 2);
    if (copy.exitCode === 0) await store.unpack(copy.stdout);
    else if (group.length > 1) groups.push(group.slice(0, half), group.slice(half));
  }
  return ids;
}
