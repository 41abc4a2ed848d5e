import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { createFixture } from '../testing/fixture';

const COMMAND = `
  const { env, argv, pid } = process;
  if (argv[2] === 'wait') {
    setInterval(() => {}, 1000);
    process.on('SIGTERM', () => { console.log('stopped'); process.exit(7); });
  } else process.exitCode = Number(argv[2]);
  console.log(JSON.stringify({ pid, cwd: process.cwd(), path: env.COUNTERSIGN_USER_PATH, script: env.npm_lifecycle_event }));`;

describe('the launcher', () => {
  let fixture;
  let PATH;

  beforeAll(() => {
    fixture = createFixture(['package.json', 'tools/package.json', 'tools/bootstrap'], {
      'dist/cli/main.mjs': COMMAND,
      'old-node.cjs':
        "Object.defineProperty(process, 'version', { value: 'v20.0.0' }); delete process.execve;",
    });
    mkdirSync(path.join(fixture.root, 'bin'));
    symlinkSync(process.execPath, path.join(fixture.root, 'bin/node'));
    PATH = path.join(fixture.root, 'bin');
  });
  afterAll(() => fixture.remove());

  const underOldNode = (argument) =>
    fixture.start(process.execPath, ['-r', './old-node.cjs', 'tools/bootstrap/countersign.js', argument], {
      env: { PATH },
    });

  it('starts no second process when the running Node will do', async () => {
    const { child, result } = fixture.start(process.execPath, ['tools/bootstrap/countersign.js', '0']);
    expect(JSON.parse((await result).stdout).pid).toBe(child.pid);
  });

  it('hands over to a newer Node, and passes on its exit code', async () => {
    const { child, result } = underOldNode('3');
    const { code, stdout } = await result;
    expect(code).toBe(3);
    expect(JSON.parse(stdout).pid).not.toBe(child.pid);
    expect(JSON.parse(stdout).path).toBe(PATH);
  });

  it.each([
    ['SIGTERM', { code: 7, stdout: expect.stringContaining('stopped') }],
    ['SIGHUP', { signal: 'SIGHUP' }],
    ['SIGKILL', { stdout: expect.stringContaining('stopped') }],
  ])('ends the newer Node when it gets %s', async (signal, expected) => {
    const { child, result } = underOldNode('wait');
    await once(child.stdout, 'data');
    child.kill(signal);
    expect(await result).toMatchObject(expected);
  });

  it('acts where npm start was typed, with the PATH that the user had', async () => {
    const { stdout } = await fixture.start('npm', ['start', '--silent', '--', '0'], { cwd: 'dist' }).result;
    expect(JSON.parse(stdout)).toEqual({
      pid: expect.any(Number),
      cwd: path.join(fixture.root, 'dist'),
      path: process.env.PATH,
    });
  });
});
