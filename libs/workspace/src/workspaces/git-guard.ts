import { type FSWatcher, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { Redactor } from '@countersign/core';
import { Mutex } from 'async-mutex';
import { runCommand } from '../commands';
import { statIfPresent } from '../files/if-present';
import type { Store } from '../git';
import type { SandboxBackend } from '../sandbox/backend';
import type { CheckoutGuard, SandboxPolicy } from '../sandbox/policy';
import { Sandbox } from '../sandbox/sandbox';
import { startOf } from './disk';
import { configText, sharedSettings } from './shared-config';

/** Keys that start no program and lead git nowhere else, whatever their value. An extended regular expression. */
const HARMLESS = `^(${[
  'core\\.(repositoryformatversion|bare|logallrefupdates|attributesfile|quotepath|splitindex)',
  'core\\.(filemode|autocrlf|eol|safecrlf|symlinks|ignorecase|precomposeunicode)',
  'extensions\\.objectformat|lfs\\.repositoryformatversion|gc\\.auto|user\\.(name|email)',
  'pull\\.(rebase|ff)|commit\\.gpgsign|(advice|color)\\..*',
  'branch\\..*\\.(remote|merge|rebase)|remote\\..*\\.(url|pushurl|fetch)',
  'submodule\\.(active|.*\\.(url|active|branch))',
].join('|')})$`;

/** For the checkout at `$1`, and then for each that its index names, since `git status` goes into those. */
const DISARM = String.raw`
cd -P "$1" 2>/dev/null && [ "$(pwd -P)" = "$1" ] || exit 0
folder=.git
[ ! -f .git ] || folder=$(sed -n '1s/^gitdir: //p' .git)
chmod u+rwx . "$folder"
folder=$(cd -P "${'$'}{folder:-/}" && pwd -P)
case $folder in "$TOP"/*) cd "$folder" ;; *) rm -f .git; exit 0 ;; esac
rm -rf hooks commondir
for name in config index; do [ -f $name ] && [ ! -L $name ] || rm -rf $name; done
settings() { GIT_DIR=/dev/null git config --file "$@"; }
settings config --name-only --list | grep -aEv "$HARMLESS" | sort -u | while IFS= read -r key; do
  [ "$(settings config --get-all "$key")" = "$(printf %s "$TRUSTED" | settings - --get-all "$key")" ] ||
    settings config --unset-all "$key" || { rm -rf config.lock && settings config --unset-all "$key"; }
done
cd "$1"
git --git-dir="$folder" --work-tree=. -c core.fsmonitor=false ls-files -z --stage | xargs -0 sh -c '
  for entry; do case $entry in 160000*) sh -c "$DISARM" disarm "$0/${'$'}{entry#*"$TAB"}" ;; esac; done' "$1"`;

/** Of these, only `config` is there unless someone has added one. */
const MAY_START_PROGRAMS = /^(config|hooks|commondir|sharedindex\..*)$/;
const GITLINK_MODE = Buffer.from([0, 0, 0xe0, 0]);
const TIMEOUT_MS = 60_000;

/**
 * A person's git and editor run what a workspace's `.git` tells them to, outside the sandbox. So the hooks and
 * settings that a confined command leaves there are taken out: when they appear, and again when it ends.
 */
export function gitGuard(store: Store, root: string): CheckoutGuard {
  const folder = path.join(root, '.git');
  const configStamp = async (): Promise<string> => {
    const [own, config] = await Promise.all([folder, `${folder}/config`].map(statIfPresent));
    return JSON.stringify([own?.ino, own?.isDirectory(), config?.ino, config?.ctimeMs]);
  };
  return {
    checkout: root,
    async begin(backend, policy) {
      const atStart = await configStamp();
      const turns = new Mutex();
      let isDue = false;
      const look = async (): Promise<void> => {
        if (isDue) return turns.waitForUnlock();
        isDue = true;
        await turns.runExclusive(async () => {
          isDue = false;
          const isAsMade = await Promise.all([configStamp(), hasOnlyData(folder)]).then(
            ([stamp, isPlain]) => stamp === atStart && isPlain,
            () => false,
          );
          if (!isAsMade) await disarm(store, backend, policy);
        });
      };
      const watcher = watchFor(folder, () => void look().catch(() => undefined));
      return () => {
        watcher?.close();
        return look();
      };
    },
  };
}

/** May be wrong only by saying no. */
async function hasOnlyData(folder: string): Promise<boolean> {
  if (!(await statIfPresent(folder))?.isDirectory()) return false;
  if ((await readdir(folder)).some((name) => name !== 'config' && MAY_START_PROGRAMS.test(name)))
    return false;
  const index = await startOf(path.join(folder, 'index'), Infinity);
  return index.length > 0 && !index.includes(GITLINK_MODE);
}

/** Null where the machine has no watch to spare. The look at the end does not need one. */
function watchFor(folder: string, look: () => void): FSWatcher | null {
  try {
    const watcher = watch(folder, { persistent: false }, (_, name) => {
      if (MAY_START_PROGRAMS.test(name ?? '')) look();
    });
    return watcher.on('error', () => undefined);
  } catch {
    return null;
  }
}

/** In a sandbox, since an agent at work there could swap a folder for a link, and so have us write anywhere. */
async function disarm(store: Store, backend: SandboxBackend, policy: SandboxPolicy): Promise<void> {
  const { checkout, scratch, hidden } = policy;
  const isHarmless = new RegExp(HARMLESS);
  const trusted = sharedSettings(await store.source.config()).filter(([key]) => !isHarmless.test(key));
  await runCommand({
    command: ['/bin/sh', '-c', 'export TOP="$(pwd -P)"; sh -c "$DISARM" disarm "$TOP"'],
    cwd: checkout,
    env: { DISARM, HARMLESS, TRUSTED: configText(trusted), TAB: '\t', LC_ALL: 'C' },
    sandbox: new Sandbox(backend, { checkout, checkoutAt: 'own', scratch, hidden }),
    timeoutMs: TIMEOUT_MS,
    redactor: new Redactor([]),
    outputLimitBytes: 0,
    onOutput: () => undefined,
  });
}
