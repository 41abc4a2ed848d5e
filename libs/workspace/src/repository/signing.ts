import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { CountersignError } from '@countersign/core';
import type { Git } from '../git';
import { textOrNull } from './user-git';

/** A hardware key may wait for a touch for ever, and other landings queue behind this one. */
const SIGNING_TIMEOUT_MS = 60_000;

/** Git passes no options to gpg, and gpg has no variable that turns its prompt off. */
const QUIET_GPG = '#!/bin/sh\nexec "$COUNTERSIGN_GPG" --batch --pinentry-mode error "$@"\n';

/** Runs `commit-tree` with the user's signing key. A key that needs a passphrase fails and never prompts. */
export async function commitSigned(
  git: Git,
  args: readonly string[],
  { message, scratchRoot }: { message: string; scratchRoot: string },
): Promise<string> {
  const gpg =
    (await textOrNull(git, ['config', 'gpg.openpgp.program'])) ??
    (await textOrNull(git, ['config', 'gpg.program'])) ??
    'gpg';
  const scratch = await mkdtemp(path.join(scratchRoot, 'signing-'));
  try {
    const wrapper = path.join(scratch, 'gpg');
    await writeFile(wrapper, QUIET_GPG, { mode: 0o700 });
    const isGnuPg = /^gpg2?$/.test(path.basename(gpg));
    const child = git.spawn([...(isGnuPg ? ['-c', `gpg.program=${wrapper}`] : []), ...args, '-S'], {
      COUNTERSIGN_GPG: gpg,
      SSH_ASKPASS: 'false',
      SSH_ASKPASS_REQUIRE: 'force',
    });
    child.stdin.end(message);
    const output = Promise.all([text(child.stdout), text(child.stderr)]);
    const signal = AbortSignal.timeout(SIGNING_TIMEOUT_MS);
    await once(child, 'exit', { signal }).catch((error: unknown) => {
      child.kill();
      throw signal.aborted ? signingFailure('the signing program did not answer within a minute') : error;
    });
    const [commit, stderr] = await output;
    if (child.exitCode !== 0) throw signingFailure(stderr.trim());
    return commit.trim();
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function signingFailure(cause: string): CountersignError {
  return new CountersignError(
    'UNAVAILABLE',
    `Git could not sign the commit: ${cause}\nCountersign cannot ask for a passphrase. Check user.signingKey, ` +
      'unlock the key in its agent (ssh-add, or sign anything once with gpg), then land again.',
  );
}
