import { type Countersign, createCountersign, eventually } from '../harness';
import { createProject } from './testing/fixture';

let countersign: Countersign;
beforeEach(async () => {
  countersign = await createCountersign();
});
afterEach(() => countersign.cli(['stop']));

it('serves the current repository, and a second start adds its own to the same server', async () => {
  const [first, second] = [createProject(), createProject()];
  const server = countersign.spawn(['--port', '0'], { cwd: first.path });
  await eventually(() => server.ended || server.stdout.includes('countersign stop'));
  const url = countersign.announced()?.url;
  expect(server.stdout).toContain(`  ${url}/`);
  expect(server.stdout).toContain('lands on main. Checks: test.');

  const again = await countersign.cli(['serve', '--repo', second.path, '--json']);
  expect(again.code).toBe(0);
  expect(again.json()).toMatchObject({ url, alreadyRunning: true, project: { path: second.path } });
  expect((await countersign.cli(['project', 'list', '--json'])).json()).toHaveLength(2);
  expect((await countersign.cli(['serve'])).stdout).toContain('countersign project add DIR');
  expect((await countersign.cli(['doctor'])).stdout).toContain(`${url}, with 2 projects`);

  expect((await server.pressCtrlC()).code).toBe(0);
});

it('starts a server in the background when it needs one, and says how to stop it', async () => {
  const status = await countersign.cli(['status', '--json']);
  expect(status.stderr).toContain('countersign stop');
  expect(status.json()).toMatchObject({ projects: [], sessions: { nodes: [] } });
  const url = countersign.announced()?.url;

  const { link } = (await countersign.cli(['open', '--json'])).json() as { link: string };
  expect((await fetch(link, { redirect: 'manual' })).headers.get('set-cookie')).toContain('HttpOnly');

  const refused = await countersign.cli(['status'], { env: { COUNTERSIGN_TOKEN: 'another' } });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('refused the token') });

  expect((await countersign.cli(['stop', '--json'])).json()).toEqual({ stopped: true });
  expect((await countersign.cli(['stop', '--json'])).json()).toEqual({ stopped: false });

  const gone = await countersign.cli(['status', '--json'], { env: { COUNTERSIGN_URL: url } });
  expect(gone.code).toBe(1);
  expect(gone.json()).toMatchObject({ error: { code: 'UNAVAILABLE' } });
  expect(countersign.announced()).toBeUndefined();
});
