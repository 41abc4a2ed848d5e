import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Git } from '@countersign/workspace';

/** Only sh, so that it runs on any machine. Its check fails until the task is done. */
const FILES = {
  'AGENTS.md': 'Write POSIX sh, and use no other language. Do not change test.sh.\n',
  'countersign.yml': 'checks:\n  test: sh test.sh\n',
  'greet.sh': 'echo "Hello!"\n',
  'test.sh': `set -ex\ntest "$(sh greet.sh)" = 'Hello!'\ntest "$(sh greet.sh Ada)" = 'Hello, Ada!'\n`,
};

export const GOAL =
  'Make greet.sh greet by name: `sh greet.sh Ada` prints "Hello, Ada!", and with no name it still prints "Hello!".';

export const IDEA = `${GOAL} It is for the developers who run the script. test.sh verifies both cases already. Nothing else is in scope.`;

/** The word "permissions" brings in the Prompt Synthesizer. */
export const WORK_PACKAGE = JSON.stringify({
  title: 'Greet by name',
  chunks: [
    {
      key: 'greet',
      goal: `${GOAL} Leave the file's permissions as they are.`,
      outOfScope: ['Other files'],
      acceptance: ['sh greet.sh Ada prints Hello, Ada!', 'sh greet.sh prints Hello!'],
      testImpact: 'None: test.sh covers both already',
      checks: ['test'],
    },
  ],
});

export async function createShop(folder: string): Promise<void> {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(path.join(folder, name), text);
  const git = new Git(folder, { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' });
  await git.text(['init', '--initial-branch=main']);
  const config = {
    'user.name': 'Countersign trial',
    'user.email': 'trial@example.com',
    // The user's own signing and hooks are not on trial.
    'commit.gpgSign': 'false',
    'core.hooksPath': '.git/hooks',
  };
  for (const entry of Object.entries(config)) await git.text(['config', ...entry]);
  await git.text(['add', '--all']);
  await git.text(['commit', '--message', 'Greet']);
}
