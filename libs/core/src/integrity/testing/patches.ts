import { isTestFile } from '../../config';
import { scanChanges } from '../flags';

/** Takes whole-file patches by path. A key `old => new` is a rename. */
export function scan(patches: Record<string, string>) {
  const isTest = (path) => isTestFile({ tests: null }, path);
  return scanChanges(
    Object.entries(patches).map(([key, patch]) => {
      const [first, path = first] = key.split(' => ');
      const oldPath = first === path ? null : first;
      return { path, oldPath, wasTest: isTest(first), isTest: isTest(path), lines: patch.split('\n') };
    }),
  );
}

export function hits(patches: Record<string, string>): string[] {
  return scan(patches).map(({ code, line }) => `${code}:${line}`);
}

export function signed(sign: string, text: string): string {
  return text.replace(/^/gm, sign);
}
