import { createHash, type Hash, randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { constants, deflate, deflateSync } from 'node:zlib';
import { CountersignError } from '@countersign/core';
import { hasCode } from '../files/if-present';
import type { Git } from './git';
import { COUNTERSIGN_IDENTITY } from './isolation';
import { ObjectReader } from './object-reader';
import type { ObjectFormat } from './types';

type ObjectType = 'blob' | 'tree' | 'commit';

export interface GitObject {
  readonly id: string;
  readonly type: ObjectType;
  readonly content: Uint8Array;
}

const COMPRESSION = { level: constants.Z_BEST_SPEED };
/** Up to here, handing the work to another thread takes longer than doing it. */
const SMALL_BYTES = 32_768;
const FOLDER_ATTEMPTS = 4;

async function compress(bytes: Buffer): Promise<Buffer> {
  return bytes.length <= SMALL_BYTES
    ? deflateSync(bytes, COMPRESSION)
    : await promisify(deflate)(bytes, COMPRESSION);
}

function header(type: ObjectType, size: number): Buffer {
  return Buffer.from(`${type} ${size}\0`);
}

/** Reads objects through git, and writes loose ones itself, because a process costs more than a small checkpoint. */
export class ObjectDatabase {
  private readonly reader: ObjectReader;

  constructor(
    git: Git,
    readonly directory: string,
    readonly format: ObjectFormat,
  ) {
    this.reader = new ObjectReader(git);
  }

  /** Git knows it even when no store holds it. */
  get emptyTree(): string {
    return this.identify('tree', Buffer.alloc(0)).id;
  }

  /** Feed it the content to get the object's id. */
  hasher(type: ObjectType, size: number): Hash {
    return createHash(this.format).update(header(type, size));
  }

  identify(type: ObjectType, content: Uint8Array): GitObject {
    return { id: this.hasher(type, content.length).update(content).digest('hex'), type, content };
  }

  /** The commit that `git commit-tree` would make under Countersign's identity. */
  identifyCommit(tree: string, parents: readonly string[], message: string): GitObject {
    const { name, email } = COUNTERSIGN_IDENTITY;
    const signature = `${name} <${email}> ${Math.floor(Date.now() / 1000)} +0000`;
    const ancestry = parents.map((parent) => `parent ${parent}\n`).join('');
    const headers = `tree ${tree}\n${ancestry}author ${signature}\ncommitter ${signature}\n`;
    return this.identify('commit', Buffer.from(`${headers}\n${commitMessage(message)}`));
  }

  /** The object is synced before it gets its name, so a crash cannot leave half of one. */
  async write({ id, type, content }: GitObject): Promise<void> {
    const folder = path.join(this.directory, id.slice(0, 2));
    const temporary = path.join(folder, `tmp_obj_${randomUUID()}`);
    const compressed = await compress(Buffer.concat([header(type, content.length), content]));
    // The folder may be new, and packing removes any that is empty, at any moment.
    for (let attempt = 1; ; attempt++) {
      try {
        await writeFile(temporary, compressed, { mode: 0o444, flush: true });
        break;
      } catch (error) {
        if (!hasCode(error, 'ENOENT') || attempt === FOLDER_ATTEMPTS) throw error;
        // Packing can take it away even between making it and looking at it. The next attempt tells.
        await mkdir(folder, { recursive: true }).catch((fault: unknown) => {
          if (!hasCode(fault, 'ENOENT')) throw fault;
        });
      }
    }
    await rename(temporary, path.join(folder, id.slice(2)));
  }

  /** The contents of many objects, by their full ids. */
  async read(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const entries = ids.map(async (id): Promise<[string, Buffer]> => {
      const content = await this.reader.read(id);
      if (content === null) throw missingObject(id);
      return [id, content];
    });
    return new Map(await Promise.all(entries));
  }
}

export function missingObject(id: string): CountersignError {
  return new CountersignError(
    'NOT_FOUND',
    `The store does not hold ${id}. Check the id, and that this is the data folder it was made in.`,
  );
}

/** Git refuses a message that holds NUL. */
export function commitMessage(text: string): string {
  return `${text.replaceAll('\0', '').trimEnd()}\n`;
}
