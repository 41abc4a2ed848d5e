import { createHash, type Hash, randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { constants, deflate } from 'node:zlib';
import { CountersignError } from '@countersign/core';
import type { Git } from './git';
import { COUNTERSIGN_IDENTITY } from './isolation';
import type { ObjectFormat } from './types';

type ObjectType = 'blob' | 'tree' | 'commit';

export interface GitObject {
  readonly id: string;
  readonly type: ObjectType;
  readonly content: Uint8Array;
}

const compress = promisify(deflate);

function header(type: ObjectType, size: number): Buffer {
  return Buffer.from(`${type} ${size}\0`);
}

/** Reads objects through git, and writes loose ones itself, because a process costs more than a small checkpoint. */
export class ObjectDatabase {
  constructor(
    private readonly git: Git,
    readonly directory: string,
    readonly format: ObjectFormat,
  ) {}

  /** Feed it the content to get the object's id. */
  hasher(type: ObjectType, size: number): Hash {
    return createHash(this.format).update(header(type, size));
  }

  identify(type: ObjectType, content: Uint8Array): GitObject {
    return { id: this.hasher(type, content.length).update(content).digest('hex'), type, content };
  }

  /** The commit that `git commit-tree` would make under Countersign's identity. */
  identifyCommit(tree: string, parent: string, message: string): GitObject {
    const { name, email } = COUNTERSIGN_IDENTITY;
    const signature = `${name} <${email}> ${Math.floor(Date.now() / 1000)} +0000`;
    const headers = `tree ${tree}\nparent ${parent}\nauthor ${signature}\ncommitter ${signature}\n`;
    return this.identify('commit', Buffer.from(`${headers}\n${commitMessage(message)}`));
  }

  /** The object is synced before it gets its name, so a crash cannot leave half of one. */
  async write({ id, type, content }: GitObject): Promise<void> {
    const folder = path.join(this.directory, id.slice(0, 2));
    const temporary = path.join(folder, `tmp_obj_${randomUUID()}`);
    const [compressed] = await Promise.all([
      compress(Buffer.concat([header(type, content.length), content]), { level: constants.Z_BEST_SPEED }),
      mkdir(folder, { recursive: true }),
    ]);
    await writeFile(temporary, compressed, { mode: 0o444, flush: true });
    await rename(temporary, path.join(folder, id.slice(2)));
  }

  /** The contents of many objects, by id, from one process. */
  async read(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (ids.length === 0) return contents;
    const output = await this.git.bytes(['cat-file', '--batch'], { input: `${ids.join('\n')}\n` });
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', offset) + 1;
      const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
      if (Number.isNaN(size)) throw missingObject(id);
      contents.set(id, output.subarray(start, start + size));
      offset = start + size + 1;
    }
    return contents;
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
