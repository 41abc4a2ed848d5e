import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { ROOT } from '../build/files.ts';

interface Flag {
  code: string;
  message: string;
  line: number | null;
}

type FlagsBetween = (fromTree: string, toTree: string) => Promise<Flag[]>;

/** The server's own scan, without a server. Tools cannot import the product, so it is bundled. */
const SCANNER = `
  import { findingsToFlags, isTestFile } from '@countersign/core';
  import { Store } from '@countersign/workspace';
  import { scanDiff } from './change/gate/scan-diff';
  export async function open(gitDirectory) {
    const store = await Store.open(gitDirectory);
    const isTest = (path) => isTestFile({ tests: null }, path);
    return async (fromTree, toTree) => findingsToFlags(await scanDiff({ store, fromTree, toTree }, isTest));
  }`;

const [clone, count = '300', revision = 'HEAD'] = process.argv.slice(2);
if (clone === undefined || !/^[1-9]\d*$/.test(count)) {
  console.error('Usage: npm run bench:flags -- CLONE [COMMITS] [REVISION]');
  process.exit(2);
}
const directory = path.resolve(process.env['INIT_CWD'] ?? '.', clone);
const git = (...args: string[]): string =>
  execFileSync('git', ['-C', directory, ...args], { encoding: 'utf8' }).trim();

const flagsBetween = await openScanner(git('rev-parse', '--absolute-git-dir'));
const commits = git('rev-list', '--no-merges', '--min-parents=1', `-${count}`, revision, '--').split('\n');
const hits: (Flag & { commit: string })[] = [];
for (const commit of commits) {
  for (const flag of await flagsBetween(`${commit}^`, commit)) {
    hits.push({ ...flag, commit });
    console.log(`${commit.slice(0, 8)} ${flag.code} line ${flag.line ?? '-'}: ${flag.message}`);
  }
}
const commitsOf = (some: typeof hits): number => new Set(some.map(({ commit }) => commit)).size;
const range = [commits.at(-1), commits[0]].map((commit) => commit?.slice(0, 8)).join(' to ');
console.log(`\n${commitsOf(hits)} of ${commits.length} commits are flagged, ${range}`);
for (const [code, some] of Map.groupBy(hits, (hit) => hit.code))
  console.log(`  ${code}: ${some.length} flags in ${commitsOf(some)} commits`);

async function openScanner(gitDirectory: string): Promise<FlagsBetween> {
  const outfile = path.join(ROOT, `.cache/flag-scanner.mjs`);
  await build({
    stdin: { contents: SCANNER, resolveDir: path.join(ROOT, 'apps/server/src') },
    tsconfig: path.join(ROOT, 'tsconfig.base.json'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    outfile,
  });
  const scanner = (await import(pathToFileURL(outfile).href)) as {
    open: (gitDirectory: string) => Promise<FlagsBetween>;
  };
  return scanner.open(gitDirectory);
}
