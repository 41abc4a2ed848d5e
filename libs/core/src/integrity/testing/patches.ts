import { isTestFile } from '../../config';
import { syntax } from '../../syntax/testing/reader';
import { scanChanges } from '../flags';

/** Takes whole-file patches by path. A key `old => new` is a rename. */
export function scan(patches: Record<string, string>) {
  const isTest = (path) => isTestFile({ tests: null }, path);
  const changes = Object.entries(patches).map(([key, patch]) => {
    const [first, path = first] = key.split(' => ');
    const oldPath = first === path ? null : first;
    return { path, oldPath, wasTest: isTest(first), isTest: isTest(path), lines: patch.split('\n') };
  });
  return scanChanges(changes, syntax);
}

export async function hits(patches: Record<string, string>): Promise<string[]> {
  return (await scan(patches)).findings.map(({ code, line }) => `${code}:${line}`);
}

export function signed(sign: string, text: string): string {
  return text.replace(/^/gm, sign);
}
