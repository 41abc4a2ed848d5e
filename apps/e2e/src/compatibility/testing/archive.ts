import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createFolder, ROOT } from '../../harness';

/** For each release: the backup, a bundle of its project's repository, and what its API answered at the time. */
export const BACKUPS = path.join(ROOT, 'baselines/backups');

/** One has a row only between a restore and the first start, and the other only while a branch moves. */
const ALWAYS_EMPTY = ['pending_restores', 'fast_forwards'];

/** Reads a backup without the product's own code, which is what is on trial. */
export function readArchive(file) {
  const folder = createFolder('archive');
  execFileSync('tar', ['-xzf', file, '-C', folder]);
  const read = (name) => readFileSync(path.join(folder, name), 'utf8');
  const contents = JSON.parse(read('database.json'));
  const tables = contents.tables.map((table) => ({
    ...table,
    rows: read(`${table.name}.jsonl`)
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  }));
  const emptyTables = tables
    .filter(({ name, rows }) => rows.length === 0 && !ALWAYS_EMPTY.includes(name))
    .map(({ name }) => name);
  return { tables, emptyTables, sequences: contents.sequences };
}
