import { readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { storableText } from '@countersign/core';
import { type CommandResult, runCommand, type RunControls } from '../commands';
import { statIfPresent } from '../files/if-present';
import { Git, type TreeFile } from '../git';
import { digestOfFile, makeParents, replaceWithCopy } from './files';
import { type HookName, type HookSet, isAtOrBelow, type LocalHookFile } from './hook-set';

const MESSAGE_FILE = '.git/COMMIT_EDITMSG';
const ARGUMENTS: Record<HookName, string> = {
  'pre-commit': '',
  'prepare-commit-msg': `${MESSAGE_FILE} message`,
  'commit-msg': MESSAGE_FILE,
};

export interface HookCall {
  readonly hooks: HookSet;
  readonly message: string;
  readonly identity: { readonly name: string; readonly email: string };
}

/** The session's own versions of the guarded files, and the base's that stand in for them. */
export function guardedSwap(
  files: readonly TreeFile[],
  hooks: HookSet,
): { session: TreeFile[]; base: TreeFile[] } {
  const guarded = files.filter((file) =>
    hooks.guarded.some((path) => isAtOrBelow(file.path, path) || isAtOrBelow(path, file.path)),
  );
  const notIn = (others: readonly TreeFile[]) => (file: TreeFile) =>
    !others.some(({ path, mode, blob }) => path === file.path && mode === file.mode && blob === file.blob);
  return { session: guarded.filter(notIn(hooks.fromBase)), base: hooks.fromBase.filter(notIn(guarded)) };
}

/** Runs the hooks in a checkout as `git commit` would, and returns the message as they left it. */
export async function runHooksIn(
  root: string,
  { hooks, message, identity }: HookCall,
  controls: RunControls,
): Promise<CommandResult & { message: string }> {
  for (const file of hooks.local) await install(root, file);
  const git = new Git(root);
  await git.bytes(['config', 'user.name', identity.name]);
  await git.bytes(['config', 'user.email', identity.email]);
  const draft = `${message.trimEnd()}\n`;
  await writeFile(join(root, MESSAGE_FILE), draft);

  const folder = resolve(root, hooks.directory);
  const elsewhere = [hooks.directory, ...hooks.local.flatMap(({ linkTo }) => linkTo ?? [])].filter((path) =>
    isAbsolute(path),
  );
  const sandbox = controls.sandbox?.with({ readable: elsewhere });
  // One command, so that the hooks share one time limit and one output limit.
  const script = hooks.names.map((name) => `"$1/${name}" ${ARGUMENTS[name]}`).join(' && ');
  const result = await runCommand({
    ...controls,
    sandbox,
    command: ['/bin/sh', '-c', script, 'hooks', sandbox?.inside(folder) ?? folder],
    cwd: root,
    env: { GIT_AUTHOR_NAME: identity.name, GIT_AUTHOR_EMAIL: identity.email, GIT_INDEX_FILE: '.git/index' },
  });
  const edited = await readFile(join(root, MESSAGE_FILE), 'utf8').catch(() => draft);
  const final = controls.redactor.redact(storableText(edited)).trim();
  return { ...result, message: edited === draft || final === '' ? message : final };
}

async function install(root: string, { path, source, linkTo, digest }: LocalHookFile): Promise<void> {
  const destination = join(root, path);
  const obstacle = await makeParents(root, path);
  if (obstacle !== null) {
    await rm(join(root, obstacle));
    await makeParents(root, path);
  }
  if (linkTo !== null) {
    await rm(destination, { recursive: true, force: true });
    return symlink(linkTo, destination);
  }
  // Husky's setup makes the same files, and rewriting what setup made would cost a new setup.
  const isInstalled =
    (await statIfPresent(destination))?.isFile() && (await digestOfFile(destination)) === digest;
  if (!isInstalled) await replaceWithCopy(source, destination);
}
