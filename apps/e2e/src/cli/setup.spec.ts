import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, createCountersign, createFolder, createRepository, KEYS } from '../harness';

const START = ['--no-open', '--port', '0'];
const NODE_PROJECT = { 'package.json': '{"scripts":{"test":"node --test","lint":"eslint ."}}' };
const SIGN_IN = 'running. Sign in:';

let countersign: Countersign;

beforeAll(async () => {
  const bin = createFolder('bin');
  for (const agent of ['gemini', 'qwen'])
    writeFileSync(path.join(bin, agent), '#!/bin/sh\n', { mode: 0o755 });
  countersign = await createCountersign({ env: { COUNTERSIGN_USER_PATH: bin } });
});
afterAll(() => countersign.cli(['stop']));

/** What a start on a terminal prints, while the server is running already. */
async function startAgain(cwd: string, ...args: string[]): Promise<string> {
  const terminal = countersign.terminal(['--no-open', ...args], { cwd });
  await terminal.shows(SIGN_IN);
  expect(await terminal.exitCode).toBe(0);
  return terminal.text;
}

// Each test goes on from the one before, as a user's first starts do.
describe('the set-up', () => {
  it('lets the server stop while it waits, and is then offered again', async () => {
    const terminal = countersign.terminal(START, { cwd: createRepository(NODE_PROJECT).path });
    await terminal.shows('Write them to countersign.yml');
    expect((await countersign.cli(['stop'])).code).toBe(0);
    expect(await terminal.exitCode).toBe(0);
  });

  it('can be skipped, which changes nothing and leaves the server running', async () => {
    const project = createRepository(NODE_PROJECT);
    const terminal = countersign.terminal(START, { cwd: project.path, env: { NO_COLOR: '1' } });
    await terminal.answer('Write them to countersign.yml', KEYS.escape);
    await terminal.shows(SIGN_IN);

    expect(terminal.text).toMatch(/Found 2 checks[^]*lint +npm run lint[^]*test +npm test[^]*Skipped/);
    expect(terminal.raw.split('\u001b').filter((sequence) => /^\[[\d;]*m/.test(sequence))).toEqual([]);
    expect(project.exists('countersign.yml')).toBe(false);
    expect(await startAgain(project.path)).not.toContain('Set up Countersign');
  });

  it('stays shut without a terminal, outside a repository and with --no-setup', async () => {
    rmSync(path.join(countersign.home, 'setup-seen'));
    const { path: cwd } = createRepository(NODE_PROJECT);
    const piped = await countersign.cli(['--no-open'], { cwd });
    expect(piped.stdout).toContain(SIGN_IN);
    const printed = [piped.stderr, await startAgain(createFolder()), await startAgain(cwd, '--no-setup')];
    expect(printed.join('')).not.toContain('Set up Countersign');
    expect(await countersign.cli(['setup'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('agent add'),
    });
  });

  it('asks for a check where it finds none, and adds the agent that is chosen', async () => {
    const project = createRepository();
    const terminal = countersign.terminal(['--no-open'], { cwd: project.path });
    await terminal.answer('Which command tests this project?', `./check: all${KEYS.enter}`);
    await terminal.answer('Found Gemini CLI and Qwen Code', KEYS.down + KEYS.enter);
    await terminal.shows(SIGN_IN);

    expect(project.read('countersign.yml')).toContain('test: "./check: all"');
    expect(readFileSync(path.join(countersign.home, 'config.yml'), 'utf8')).toContain('preset: qwen');
    expect(await startAgain(project.path)).not.toContain('Set up Countersign');
  });

  it('opens on request, and writes the detected checks', async () => {
    const project = createRepository(NODE_PROJECT);
    const terminal = countersign.terminal(['setup'], { cwd: project.path });
    await terminal.answer('Write them to countersign.yml', 'y');
    expect(await terminal.exitCode).toBe(0);
    expect(terminal.text).toContain('Set up already: qwen');
    expect(project.read('countersign.yml')).toContain('lint: npm run lint');
  });
});
