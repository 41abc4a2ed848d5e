import { spawnSync } from 'node:child_process';
import { chownSync, cpSync, chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { once } from 'node:events';
import path from 'node:path';
import {
  createCountersign,
  createFolder,
  eventually,
  ROOT,
  RunningCommand,
  startCountersign,
} from './harness';

const SERVE = ['serve', '--no-open', '--port', '0'];
const NOBODY = 65534;

const health = async (url) => (await fetch(`${url}/health`)).status;
const printedUrl = (command) =>
  eventually(() => /http:\/\/[\d.]+:\d+/.exec(command.stdout + command.stderr)?.[0] ?? null);
const postmasterOf = (home) =>
  parseInt(readFileSync(path.join(home, 'database/data/postmaster.pid'), 'utf8'));

function liveProcesses() {
  const rows = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .stdout.trim()
    .split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function treeOf(pid, all = liveProcesses()) {
  return [pid, ...all.filter((each) => each.parent === pid).flatMap((child) => treeOf(child.pid, all))];
}

const stillAlive = (pids) => liveProcesses().filter(({ pid }) => pids.includes(pid));

describe('starting and stopping', () => {
  it('lets one of two simultaneous starts serve, and points the other to it', async () => {
    const countersign = await createCountersign();
    const starts = [countersign.spawn(SERVE), countersign.spawn(SERVE)];
    const second = await Promise.race(starts.map((start) => start.result));
    const { url, pid } = countersign.announced();

    expect(second.code).toBe(0);
    expect(second.stdout + second.stderr).toContain(url);
    expect(await health(url)).toBe(200);
    await starts.find((start) => start.pid === pid).signal('SIGHUP');
    expect(countersign.announced()).toBeUndefined();
  });

  it('leaves no process behind after Ctrl-C', async () => {
    const countersign = await startCountersign({ privateDatabase: true });
    const processes = treeOf(countersign.server.pid);
    expect(processes).toContain(postmasterOf(countersign.home));

    expect((await countersign.server.pressCtrlC()).code).toBe(0);
    expect(stillAlive(processes)).toEqual([]);
  });

  it('adopts the database of a server that was killed, and stops it in the end', async () => {
    const countersign = await startCountersign({ privateDatabase: true });
    const postmaster = postmasterOf(countersign.home);
    await countersign.kill();
    await countersign.start();

    expect(await health(countersign.url)).toBe(200);
    expect(postmasterOf(countersign.home)).toBe(postmaster);
    await countersign.stop();
    expect(stillAlive([postmaster])).toEqual([]);
  });

  it('says what to do when the port that was asked for is taken', async () => {
    const other = createServer().listen(0, '127.0.0.1');
    await once(other, 'listening');
    const { port } = other.address();
    const result = await (await createCountersign()).cli(['serve', '--no-open', '--port', String(port)]);
    other.close();

    expect(result.code).toBe(2);
    expect(result.stderr).toContain(`Port ${port} on 127.0.0.1 is in use`);
  });

  (process.getuid() === 0 ? it : it.skip)(
    'serves as an ordinary user, from the packed files alone',
    async () => {
      const installed = createFolder('package');
      chmodSync(installed, 0o755);
      for (const part of [
        'package.json',
        'tools/package.json',
        'tools/bootstrap',
        'dist/cli',
        'dist/server',
      ]) {
        cpSync(path.join(ROOT, part), path.join(installed, part), { recursive: true });
      }
      const home = createFolder('user');
      chownSync(home, NOBODY, NOBODY);
      const user = {
        uid: NOBODY,
        gid: NOBODY,
        cwd: home,
        env: { HOME: home, PATH: '/usr/bin:/bin', XDG_CACHE_HOME: '/var/cache' },
      };
      // A Node from a version manager lives in root's home, where nobody else may look.
      const node = spawnSync(process.execPath, ['--version'], user).error
        ? path.join(installed, 'node')
        : process.execPath;
      if (node !== process.execPath) cpSync(process.execPath, node);

      const server = new RunningCommand(
        node,
        [path.join(installed, 'tools/bootstrap/countersign.js'), ...SERVE],
        user,
      );
      expect(await health(await printedUrl(server))).toBe(200);
      const processes = treeOf(server.pid);
      expect((await server.pressCtrlC()).code).toBe(0);
      expect(stillAlive(processes)).toEqual([]);
    },
  );
});
