import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { plainText, REDACTION_MASK, Redactor } from '@countersign/core';
import { isRunning, itWith } from '@countersign/test-programs';
import { buildSync } from 'esbuild';
import { temporaryDirectory, TestRepository } from '../git/testing';
import { type CommandOptions, runCommand } from './run-command';
import { recordingControls } from './testing/controls';

/** Prints the id of a process that has left our session and holds the output open. */
const ESCAPE = `"${process.execPath}" -e "
  const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
  child.unref();
  console.log(String(child.pid));"`;

async function run(command: CommandOptions['command'], options: Partial<CommandOptions> = {}) {
  const controls = recordingControls(options);
  const result = await runCommand({ cwd: temporaryDirectory(), ...options, ...controls, command });
  return { ...result, ...controls.output };
}

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await delay(20);
}

async function expectAllToEnd(text: string, count: number): Promise<void> {
  const pids = text.trim().split(/\s+/);
  expect(pids).toEqual(Array.from({ length: count }, () => expect.stringMatching(/^\d+$/)));
  await until(() => !pids.some(isRunning));
}

describe('runCommand', () => {
  it('keeps the two streams apart, also when they are opened by name', async () => {
    const result = await run('echo out > /dev/stdout; echo err > /dev/stderr; exit 3');
    expect(result).toMatchObject({ outcome: 'exited', exitCode: 3, stdout: 'out\n', stderr: 'err\n' });
  });

  it('passes arguments and input as they are', async () => {
    expect((await run(['printf', '%s', '$HOME; *'])).stdout).toBe('$HOME; *');
    expect((await run('cat', { input: '資料' })).stdout).toBe('資料');
    expect((await run('true', { input: 'x'.repeat(2_000_000) })).exitCode).toBe(0);
  });

  it('lets nothing wait for a person', async () => {
    const { directory: cwd } = await TestRepository.create({ a: '1' });
    expect((await run('[ "$CI" = true ] || sleep 600; cat; git log', { cwd })).exitCode).toBe(0);
    expect(await run('git commit --allow-empty', { cwd })).toMatchObject({ outcome: 'exited', exitCode: 1 });
  });

  it('says why a command could not start', async () => {
    expect((await run(['no-such-program'])).error).toContain('"no-such-program" was not found');
    const result = await run('true', { cwd: join(temporaryDirectory(), 'gone') });
    expect(result).toMatchObject({ outcome: 'error', error: expect.stringContaining('gone does not exist') });
  });

  it('reports death by a signal as a failure', async () => {
    expect(await run('kill -s KILL $$')).toMatchObject({ exitCode: 137, error: 'Ended by SIGKILL.' });
  });
});

describe('processes', () => {
  it('leaves none after a timeout', async () => {
    const result = await run('sleep 600 & echo $!; wait', { timeoutMs: 1000 });
    expect(result).toMatchObject({ outcome: 'timed_out', exitCode: null });
    await expectAllToEnd(result.stdout, 1);
  });

  it('leaves none after a cancel, though they ignore it', async () => {
    const abort = new AbortController();
    const options = { signal: abort.signal, onOutput: () => abort.abort() };
    const result = await run('trap "" TERM; sleep 600 & echo $$ $!; wait', options);
    expect(result.outcome).toBe('cancelled');
    await expectAllToEnd(result.stdout, 2);
  });

  it('starts none when already cancelled', async () => {
    expect(await run('echo ran', { signal: AbortSignal.abort() })).toMatchObject({
      outcome: 'cancelled',
      all: '',
    });
  });

  it('leaves none after an exit, though they left the session or dropped their environment', async () => {
    const result = await run(`env -i sleep 600 & echo $!; ${ESCAPE}`);
    expect(result.exitCode).toBe(0);
    await expectAllToEnd(result.stdout, 2);
  });

  it('leaves none when we are killed', async () => {
    const cwd = temporaryDirectory();
    const command = `(sleep 600 & echo $!; ${ESCAPE}) > written; mv written pids; sleep 600`;
    const options = JSON.stringify({
      argv: ['sh', '-c', command],
      cwd,
      env: { PATH: process.env['PATH'] },
      stdin: 'ignore',
    });
    const outfile = join(cwd, 'server.cjs');
    buildSync({
      stdin: { contents: `require('./spawn-supervised').spawnSupervised(${options})`, resolveDir: __dirname },
      bundle: true,
      platform: 'node',
      logLevel: 'error',
      outfile,
    });
    const server = spawn(process.execPath, [outfile], { stdio: 'inherit' });
    await until(() => existsSync(join(cwd, 'pids')));
    const pids = readFileSync(join(cwd, 'pids'), 'utf8');
    expect(pids.trim().split('\n').map(isRunning)).toEqual([true, true]);
    server.kill('SIGKILL');
    await expectAllToEnd(pids, 2);
  });
});

describe('output', () => {
  const secret = 'correct-horse-battery-staple';
  const redactor = new Redactor([secret]);

  it('keeps the head, the tail and the exit code of 600 MB in flat memory', async () => {
    const before = process.memoryUsage.rss();
    let peak = before;
    const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
    const result = await run('echo first; yes | head -c 600000000; echo last; echo why >&2; exit 3', {
      outputLimitBytes: 10_000,
    }).finally(() => clearInterval(sampler));
    const [head = '', tail = ''] = result.stdout.split(
      `\n[${result.droppedBytes} bytes of output dropped]\n`,
    );
    expect(result).toMatchObject({ exitCode: 3, stderr: 'why\n' });
    expect(head).toMatch(/^first\ny\n/);
    expect(tail).toMatch(/y\nlast\n$/);
    expect(head.length + tail.length + result.droppedBytes).toBe(600_000_011);
    expect(peak - before).toBeLessThan(300_000_000);
  });

  it('drops nothing at exactly the limit, even where a character spans head and tail', async () => {
    expect(await run('printf a資料b', { outputLimitBytes: 8 })).toMatchObject({
      all: 'a資料b',
      droppedBytes: 0,
    });
  });

  it('keeps colour and progress for a screen, which a model reads as plain text', async () => {
    const { stdout } = await run(String.raw`printf '1%%\r50%%\r\033[32mok\033[0m\n'`);
    expect(stdout).toBe('1%\r50%\r\x1b[32mok\x1b[0m\n');
    expect(plainText(stdout).trim()).toBe('ok');
  });

  it('records NUL and invalid UTF-8', async () => {
    const result = await run(String.raw`printf 'a\0b\377c'; exit 4`);
    expect(result).toMatchObject({ exitCode: 4, stdout: expect.stringMatching(/^a[^\0]*b\uFFFDc$/) });
  });

  it('redacts a secret that is split across two writes', async () => {
    const cwd = temporaryDirectory();
    const command = 'printf "is correct-horse"; until [ -e seen ]; do sleep 0.02; done; echo -battery-staple';
    const onOutput = (): void => void spawnSync('touch', ['seen'], { cwd });
    expect((await run(command, { cwd, redactor, onOutput })).stdout).toBe(`is ${REDACTION_MASK}\n`);
  });

  it('shows no half of a secret at either edge of the gap', async () => {
    const command = `echo start ${secret}; yes | head -c 1000; echo ${secret}; echo end`;
    const { stdout } = await run(command, { redactor, outputLimitBytes: 40 });
    expect(stdout).toMatch(/^start \n\[\d+ bytes of output dropped\]\nend\n$/);
  });
});

itWith('ps')('runs a command in the background at the lowest priority', async () => {
  const { stdout } = await run('ps -o nice= -p $$', { isBackground: true });
  expect(stdout.trim()).toBe('19');
});

describe('a full disk', () => {
  // The file system of /proc has no room, as only Linux has it.
  (process.platform === 'linux' ? it : it.skip)(
    'is the machine’s fault only where there is no room',
    async () => {
      const faultIn = async (cwd) => (await run('echo a | cat > /dev/full', { cwd })).machineFault;
      expect([await faultIn('/proc'), await faultIn(temporaryDirectory())]).toEqual([
        { missingProgram: null },
        undefined,
      ]);
    },
  );

  it('is the machine’s fault when it keeps the sandbox from starting', async () => {
    const launch = () => Promise.reject(new Error('ENOSPC: no space left on device, copyfile'));
    expect(await run('true', { sandbox: { environment: () => ({}), launch } })).toMatchObject({
      outcome: 'error',
      error: expect.stringContaining('ENOSPC'),
      machineFault: { missingProgram: null },
    });
  });
});
