import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { itWith } from '@countersign/test-programs';
import { type Countersign, createCountersign, KEYS, Terminal } from '../harness';

/** What is typed before Tab, and the line after it. */
const COMPLETIONS = [
  ['countersign sess', 'countersign session'],
  ['countersign session req', 'countersign session request-changes'],
  ['countersign session diff 3f2a --st', 'countersign session diff 3f2a --stat'],
  ['countersign session list --status rev', 'countersign session list --status reverted'],
  ['countersign session list --status=rev', 'countersign session list --status=reverted'],
  ['countersign schema mem', 'countersign schema memories'],
  ['countersign package import expo', 'countersign package import export.yml'],
  ['countersign --repo sho', 'countersign --repo shop'],
];

let countersign: Countersign;

beforeAll(async () => {
  countersign = await createCountersign({ privateDatabase: true });
  mkdirSync(path.join(countersign.userHome, 'shop'));
  for (const file of ['export.yml', 'shopping.txt']) writeFileSync(path.join(countersign.userHome, file), '');
});

async function saveScript(shell: string): Promise<string> {
  const file = path.join(countersign.userHome, `completion.${shell}`);
  writeFileSync(file, (await countersign.cli(['completion', shell])).stdout);
  return file;
}

async function expectCompletions([shell, ...args]: string[], prelude: string): Promise<void> {
  const script = await saveScript(shell);
  const terminal = new Terminal([shell, ...args], { cwd: countersign.userHome, env: countersign.env });
  terminal.type(
    `${prelude} PS1='ready''>'; countersign() { echo "[countersign $*]"; }; source ${script}${KEYS.enter}`,
  );
  for (const [typed] of COMPLETIONS) await terminal.answer('ready>', typed + KEYS.tab + KEYS.enter);
  await terminal.answer('ready>', `exit${KEYS.enter}`);
  await terminal.exitCode;
  const lines = [...terminal.text.matchAll(/^\[(countersign .*?)\/?\]$/gm)].map(([, line]) => line);
  expect(lines).toEqual(COMPLETIONS.map(([, completed]) => completed));
}

itWith('bash')('completes in bash', () => expectCompletions(['bash', '--norc', '-i'], ''));

itWith('zsh')('completes in zsh', () =>
  expectCompletions(['zsh', '-f', '-i'], 'autoload compinit; compinit -uD;'),
);

itWith('fish')('completes in fish', async () => {
  const asks = COMPLETIONS.map(([typed]) => `complete -C '${typed}' | head -1`);
  const script = [`function countersign; end; source ${await saveScript('fish')}`, ...asks].join('\n');
  const printed = execFileSync('fish', ['--no-config', '-c', script], {
    cwd: countersign.userHome,
    env: countersign.env,
    encoding: 'utf8',
  });
  const words = printed
    .trimEnd()
    .split('\n')
    .map((line) => line.replace(/\/?(\t.*)?$/, ''));
  expect(words).toEqual(COMPLETIONS.map(([, completed]) => completed.split(' ').at(-1)));
});
