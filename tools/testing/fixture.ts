import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const ROOT = path.resolve(__dirname, '../..');

/** A folder with some of this repository's own files, which borrows its packages through a link. */
export function createFixture(copied: string[], files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'countersign-tools-')));
  const write = (file: string, content: string) => {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), content);
  };
  for (const part of copied) cpSync(path.join(ROOT, part), path.join(root, part), { recursive: true });
  for (const [file, content] of Object.entries(files)) write(file, content);
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(root, 'node_modules'));

  const start = (program: string, args: string[], { cwd = '.', env = {} } = {}) => {
    const child = spawn(program, args, {
      cwd: path.join(root, cwd),
      env: { HOME: root, PATH: process.env.PATH, ...env },
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (chunk) => (output.stdout += chunk));
    child.stderr.on('data', (chunk) => (output.stderr += chunk));
    return { child, result: once(child, 'close').then(([code, signal]) => ({ code, signal, ...output })) };
  };
  return {
    root,
    write,
    start,
    node: (...args: string[]) => start(process.execPath, args).result,
    remove: () => rmSync(root, { recursive: true }),
  };
}
