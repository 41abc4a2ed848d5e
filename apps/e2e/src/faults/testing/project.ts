import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { createFolder } from '../../harness';

/** Starts a child that would outlast the test, so that one which nobody ends is found. */
export const LEAVE_CHILD = 'sleep 86400 &';

/** It takes a moment between its two files, so that a layer which was cut short differs from a whole one. */
const BUILD = 'mkdir made && cat *.txt | sha256sum > made/sum && sleep 0.2 && touch made/whole';

const CHECK = [
  `${LEAVE_CHILD} sleep 0.3`,
  // The test compares this digest with what landed.
  'cat *.txt | sha256sum',
  'cat *.txt | sha256sum | cmp - made/sum',
  'test -f made/whole && test -f node_modules/part/index.js || exit 1',
  'if grep -l broken *.txt; then exit 1; fi',
  // Two changes that take one seat pass alone, and fail together.
  'if grep -h seat *.txt | sort | uniq -d | grep .; then exit 1; fi',
].join('\n');

const PART = { version: '1.0.0', resolved: 'file:part.tgz' };
const MANIFEST = { name: 'shop', dependencies: { part: PART.resolved } };

/** A project with both kinds of layer. A new `*.dep` file makes its dependencies install again. */
export function projectFiles() {
  const rules = {
    env: { LC_ALL: 'C' },
    setup: `npm ci --offline --no-audit && rm -rf made && ${BUILD}`,
    setupInputs: ['part.tgz', '*.dep'],
    checks: { test: CHECK },
  };
  const packages = { '': MANIFEST, 'node_modules/part': PART };
  return {
    'countersign.yml': stringify(rules),
    '.gitignore': 'made/\nnode_modules/\n',
    'package.json': JSON.stringify(MANIFEST),
    'package-lock.json': JSON.stringify({ name: MANIFEST.name, lockfileVersion: 3, packages }),
    'part.tgz': packedPart(),
  };
}

function packedPart(): Buffer {
  const folder = path.join(createFolder(), 'package');
  mkdirSync(folder);
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ name: 'part', version: PART.version }));
  writeFileSync(path.join(folder, 'index.js'), '');
  return execFileSync('tar', ['-cz', 'package'], { cwd: path.dirname(folder) });
}
