import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { withLock } from '../bootstrap/lock.js';
import { CACHE, ROOT, writeIfChanged } from './files.ts';

export interface Step {
  name: string;
  /** Files and folders, from the root. */
  inputs: string[];
  /** Files whose loss makes the step run again, from the root. */
  outputs: string[];
  run: () => Promise<void>;
}

const SHARED_INPUTS = ['package-lock.json', 'tsconfig.base.json', 'tools/build'];
const NOT_AN_INPUT = /\.(spec\.ts|generated\.ts|tmp)$|(^|\/)testing\//;

/** Runs a step unless its outputs were made from the same content. Callers that race share one run. */
export async function runIfOutdated(step: Step): Promise<void> {
  const stamp = path.join(CACHE, 'stamps', step.name);
  const isCurrent = (digest: string): boolean =>
    existsSync(stamp) &&
    readFileSync(stamp, 'utf8') === digest &&
    step.outputs.every((file) => existsSync(path.join(ROOT, file)));

  if (isCurrent(digestOf(step))) return;
  await withLock(`${stamp}.lock`, async () => {
    const digest = digestOf(step);
    if (isCurrent(digest)) return;
    rmSync(stamp, { force: true });
    await step.run();
    writeIfChanged(stamp, digest);
  });
}

/** The source files at or below a path, from the root and in a fixed order. */
export function sourcesIn(input: string): string[] {
  const location = path.join(ROOT, input);
  if (statSync(location, { throwIfNoEntry: false })?.isDirectory() !== true) {
    return existsSync(location) ? [input] : [];
  }
  return readdirSync(location, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(ROOT, path.join(entry.parentPath, entry.name)))
    .filter((file) => !NOT_AN_INPUT.test(file))
    .sort();
}

function digestOf(step: Step): string {
  const hash = createHash('sha256');
  for (const file of [...SHARED_INPUTS, ...step.inputs].flatMap(sourcesIn)) {
    const content = readFileSync(path.join(ROOT, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest('hex');
}
