import path from 'node:path';
import { argument, connect, defineCommand, localTime } from '../../kit';
import { CreateBackupDocument } from './maintenance.generated';
import { size } from './size';

export const backupCommand = defineCommand({
  name: 'backup',
  summary: 'Write the database, checkpoints, settings and keys to one file',
  details: 'Work goes on meanwhile. The file holds your code and the receipt key, so keep it private.',
  examples: ['backup countersign.tar.gz'],
  parameters: { file: argument('file', "a new file on the server's machine") },
  async run({ file }, output) {
    const input = { path: path.resolve(file) };
    const { createBackup } = await (await connect(output)).request(CreateBackupDocument, { input });
    for (const loss of createBackup.leftOut) output.warn(`Not in the backup: ${loss}`);
    return { value: createBackup, lines: [`Wrote ${createBackup.path} (${size(createBackup.bytes)}).`] };
  },
});

export const restoreCommand = defineCommand({
  name: 'restore',
  summary: 'Fill an empty data folder and database from a backup',
  examples: ['restore countersign.tar.gz'],
  parameters: { file: argument('file', 'what `countersign backup` wrote') },
  async run({ file }) {
    const { restore } = await import('../../serve/restore');
    const value = await restore(path.resolve(file));
    const lines = [
      `Restored the backup of ${localTime(value.createdAt)} into ${value.dataFolder}. Start it with: countersign serve`,
    ];
    return { value, lines };
  },
});
