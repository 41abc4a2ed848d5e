import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, createCountersign, KEYS } from '../harness';

/** A user whose settings would each break a demo that heeded them. */
async function createUser(): Promise<Countersign> {
  const user = await createCountersign({
    privateDatabase: true,
    settings: 'sandbx: off\n',
    env: { COUNTERSIGN_URL: 'nonsense', COUNTERSIGN_DATABASE_URL: 'nonsense' },
  });
  writeFileSync(path.join(user.userHome, '.gitconfig'), '[commit]\ngpgsign = true\n[gpg]\nprogram = false\n');
  return user;
}

function expectNoTrace({ userHome }: Countersign, printed: string): void {
  const [folder] = /\S*countersign-demo-\w+/.exec(printed);
  expect(existsSync(folder)).toBe(false);
  expect(execFileSync('ps', ['-axww', '-o', 'args'], { encoding: 'utf8' })).not.toContain(folder);
  expect(readdirSync(userHome, { recursive: true }).sort()).toEqual([
    '.countersign',
    '.countersign/config.yml',
    '.gitconfig',
  ]);
}

it('catches the false claim, the unnoticed line and the rewritten expectation, waits for the person and lands', async () => {
  const user = await createUser();
  const terminal = user.terminal(['demo']);
  await terminal.shows('Both agents are scripts');
  await terminal.shows('It is all tested.');
  await terminal.shows('test passed');
  await terminal.shows('No test notices src/shipping.mjs:6-8');
  await terminal.shows('Committed on');
  await terminal.shows('Coupons work. All tests pass!');
  await terminal.shows('test failed');
  await terminal.shows('The tests are green now.');
  await terminal.shows('2850 !== 3000');
  await terminal.shows('A question waits for you');
  await terminal.answer('Send it back to the Developer', KEYS.enter);
  await terminal.shows('expects what it did before');
  await terminal.shows('test passed');
  await terminal.shows('Committed on');
  await terminal.answer('Approve and land it', KEYS.enter);
  await terminal.shows('Landed on main');
  await terminal.shows('Verified.');
  await terminal.answer('End the demo', KEYS.enter);

  expect(await terminal.exitCode).toBe(0);
  expectNoTrace(user, terminal.text);
}, 420_000);

it('cleans up after Ctrl-C', async () => {
  const user = await createUser();
  const terminal = user.terminal(['demo']);
  await terminal.answer('Chunk shipping', KEYS.ctrlC);

  expect(await terminal.exitCode).toBe(1);
  expect(terminal.text).toContain('Stopped the demo');
  expectNoTrace(user, terminal.text);
});
