import { existsSync } from 'node:fs';
import { describeWith, SANDBOX } from '@countersign/test-programs';
import { Machine } from '../sandbox/testing/machine';
import { gitGuard } from './git-guard';
import { TestSession } from './testing';

describeWith(SANDBOX)('what a confined command leaves in .git', () => {
  let session: TestSession;
  let machine: Machine;
  beforeEach(async () => {
    session = await TestSession.create({ 'a.txt': 'a' });
    machine = new Machine();
  });
  afterEach(() => machine.remove());

  const run = (script) =>
    machine.run(script, {
      checkout: session.directory,
      guard: gitGuard(session.store, session.directory),
      readable: [session.store.directory],
    });
  const PLANT = 'git config core.fsmonitor "touch $ROOT/ran; false"';
  const COMMIT = 'git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m A';

  it.each([
    ['a setting', PLANT],
    ['a setting under a lock', `${PLANT}; touch .git/config.lock`],
    ['an included file', `${PLANT.replace('config', 'config -f more')}; git config include.path ../more`],
    [
      'a hook',
      `mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch %s/ran' $ROOT > .git/hooks/pre-commit; chmod +x .git/hooks/*`,
    ],
    ['another git folder', `mv .git other; echo 'gitdir: other' > .git; ${PLANT}`],
    ['a nested repository', `git init -q in; (cd in; ${COMMIT}); git add in; cd in; ${PLANT}`],
  ])('starts nothing in the user’s own git: %s', async (_, script) => {
    expect(await run(script)).toMatchObject({ exitCode: 0 });
    session.sh(`git status; ${COMMIT}`);
    expect(existsSync(machine.at('ran'))).toBe(false);
  });

  it('keeps what starts no program', async () => {
    const before = session.sh('git config --local --list');
    await run(`git config user.name Agent; ${PLANT}`);
    expect(session.sh('git config --local user.name').trim()).toBe('Agent');
    const others = (text) => text.split('\n').filter((line) => !line.startsWith('user.name'));
    expect(others(session.sh('git config --local --list'))).toEqual(others(before));
  });
});
