import { spawnSync } from 'node:child_process';

/** A test that needs these programs is skipped without them, except in CI. */
export function itWith(...programs: string[]): jest.It {
  const areThere = programs.every((name) => spawnSync('sh', ['-c', `command -v ${name}`]).status === 0);
  return areThere || process.env['CI'] ? it : it.skip;
}
