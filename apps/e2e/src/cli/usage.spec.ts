import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, createCountersign, createFolder, createRepository, ROOT } from '../harness';

let countersign: Countersign;
beforeAll(async () => {
  countersign = await createCountersign();
});
afterEach(() => {
  expect(countersign.announced()).toBeUndefined();
});

describe('usage', () => {
  it.each([[[]], [['exec']], [['session']], [['session', 'diff']]])(
    'shows examples in the help of %j',
    async (command) => {
      const { code, stdout } = await countersign.cli([...command, '--help']);
      expect(code).toBe(0);
      expect(stdout).toContain(`Examples:\n  ${['countersign', ...command].join(' ')}`);
    },
  );

  it.each([
    [['lnad'], 'Did you mean land?'],
    [['land'], "missing required argument 'session'"],
    [['session'], 'Name a command'],
    [['--port', 'eighty'], 'from 0 to 65535'],
    [['session', 'list', '--status', 'done'], 'Choose from: open'],
    [['land', 'abc', '--waive', 'NO_CHECKS'], '--reason'],
    [['exec', 'Prompt', 'true'], 'after --'],
    [['exec', '--', 'true'], 'Say what the change is for'],
    [['exec', 'Two', 'words', '--', 'true'], 'in quotes'],
    [['exec', 'Prompt', '--', 'true'], 'not a git repository'],
    [['serve', '--repo', 'missing'], 'does not exist'],
  ])('exits 2 on %j, with the cause as JSON too', async (args, cause) => {
    const result = await countersign.cli(['--json', ...args]);
    expect(result.code).toBe(2);
    expect(result.stderr).toContain(cause);
    expect(result.json()).toEqual({ error: { code: 'BAD_INPUT', message: expect.stringContaining(cause) } });
  });

  it('refuses a COUNTERSIGN_URL that is no address', async () => {
    const result = await countersign.cli(['status'], { env: { COUNTERSIGN_URL: 'nonsense' } });
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('COUNTERSIGN_URL') });
  });
});

it('prints a schema as it is shipped', async () => {
  const { stdout } = await countersign.cli(['schema', 'package']);
  expect(stdout).toBe(readFileSync(path.join(ROOT, 'schemas/package.schema.json'), 'utf8'));
});

describe('init', () => {
  it('writes the detected checks at the root, and replaces a file only with --force', async () => {
    const project = createRepository({
      'package.json': '{"scripts":{"test":"node --test"}}',
      'src/a.js': '',
    });
    const init = (...args: string[]) => countersign.cli(['init', ...args], { cwd: `${project.path}/src` });

    expect((await init('--json')).json()).toMatchObject({ checks: [{ name: 'test' }] });
    const written = project.read('countersign.yml');
    expect(written).toMatch(/test: npm (run )?test/);

    project.write('countersign.yml', '# mine\n');
    expect(await init()).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
    expect(project.read('countersign.yml')).toBe('# mine\n');
    expect((await init('--force')).code).toBe(0);
    expect(project.read('countersign.yml')).toBe(written);
  });
});

describe('doctor', () => {
  it('only warns outside a repository', async () => {
    const { code, stdout } = await countersign.cli(['doctor'], { cwd: createFolder() });
    expect(code).toBe(0);
    expect(stdout).toMatch(/! repository +Not checked/);
  });

  it('looks at PostgreSQL, and shows no password', async () => {
    const probe = async (COUNTERSIGN_DATABASE_URL) => {
      const result = await countersign.cli(['doctor', '--json'], { env: { COUNTERSIGN_DATABASE_URL } });
      return result.json().probes.find(({ name }) => name === 'PostgreSQL');
    };
    const wrong = Object.assign(new URL(countersign.databaseUrl), { password: 'not-the-password' });
    const [own, external, refused] = await Promise.all(
      [undefined, countersign.databaseUrl, wrong.href].map(probe),
    );

    expect(own).toMatchObject({ status: 'OK', message: expect.stringContaining('first start') });
    expect(external).toMatchObject({ status: 'OK', message: expect.stringContaining(wrong.host) });
    expect(refused).toMatchObject({ status: 'FAILED', message: expect.stringContaining('authentication') });
    expect(refused.message).not.toContain(wrong.password);
  });

  it('reports each fault, and goes on with the other probes', async () => {
    const faulty = await createCountersign({ settings: 'sandbx: off\n' });
    const project = createRepository({ 'countersign.yml': 'cheks:\n  test: make\n' });
    const result = await faulty.cli(['doctor', '--repo', project.path, '--json']);
    expect(result.code).toBe(1);
    expect(result.json()).toMatchObject({
      ok: false,
      probes: expect.arrayContaining([
        { name: 'settings', status: 'FAILED', message: expect.stringContaining('sandbox') },
        { name: 'checks', status: 'FAILED', message: expect.stringContaining('cheks') },
        { name: 'repository', status: 'OK', message: expect.stringContaining('on main') },
      ]),
    });
  });
});
