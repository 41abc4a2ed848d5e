import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { LogFile } from './log-file';

const folder = mkdtempSync(path.join(tmpdir(), 'log-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('keeps four files of 10 MB, newest first, and can drop lines from each', () => {
  const file = path.join(folder, 'server.jsonl');
  const log = new LogFile(file);
  for (let line = 0; line < 25; line++) log.write(`${line} ${'x'.repeat(2 * 2 ** 20)}\n`);
  const numbers = () =>
    readdirSync(folder).map((name) => readFileSync(path.join(folder, name), 'utf8').match(/^\d+/gm).join());
  expect(numbers()).toEqual(['20,21,22,23,24', '15,16,17,18,19', '10,11,12,13,14', '5,6,7,8,9']);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  log.dropLines((line) => /^\d*7 /.test(line));
  expect(numbers()).toEqual(['20,21,22,23,24', '15,16,18,19', '10,11,12,13,14', '5,6,8,9']);
});
