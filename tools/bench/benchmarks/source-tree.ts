import { range } from '../benchmark.ts';

const LINES = 30;

/** Twenty files to a folder, and twenty-five folders to a package. */
export function sourcePath(index: number): string {
  return `packages/p${Math.floor(index / 500)}/m${Math.floor(index / 20) % 25}/file-${index}.ts`;
}

/** Distinct files of about 1 kB. */
export function sourceTree(count: number): Record<string, string> {
  const content = (index: number): string =>
    range(LINES)
      .map((line) => `export const value${line} = ${index * LINES + line};\n`)
      .join('');
  return Object.fromEntries(range(count).map((index) => [sourcePath(index), content(index)]));
}
