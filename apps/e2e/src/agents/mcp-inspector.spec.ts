import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { projectToken } from '../api/testing/agents';
import { addProject, Session } from '../api/testing/sessions';
import {
  type Countersign,
  createFolder,
  ROOT,
  RunningCommand,
  scrubbedEnvironment,
  startCountersign,
} from '../harness';
import { installPinned } from './testing/install';

let countersign: Countersign;
let inspector: string;
beforeAll(async () => {
  inspector = path.join(await installPinned('inspector'), 'mcp-inspector');
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

const SERVERS = {
  stdio: ({ repository }) => ({
    command: process.execPath,
    args: [path.join(ROOT, 'dist/cli/main.mjs'), 'mcp', '--repo', repository.path],
    env: countersign.env,
  }),
  http: async ({ id }) => ({
    type: 'http',
    url: `${countersign.url}/mcp`,
    headers: { Authorization: `Bearer ${await projectToken(countersign, id)}` },
  }),
};

it.each(Object.keys(SERVERS))("the MCP Inspector's CLI completes a session over %s", async (transport) => {
  const project = await addProject(countersign);
  const home = createFolder('inspector');
  const config = path.join(home, 'mcp.json');
  writeFileSync(config, JSON.stringify({ mcpServers: { countersign: await SERVERS[transport](project) } }));
  const call = async (tool, input) => {
    const args = ['--cli', '--config', config, '--server', 'countersign', '--method', 'tools/call'];
    args.push('--tool-name', tool, '--tool-args-json', JSON.stringify(input));
    const result = await new RunningCommand(inspector, args, { cwd: home, env: scrubbedEnvironment(home) })
      .result;
    expect(result).toMatchObject({ code: 0 });
    return JSON.parse(result.json().content[0].text);
  };

  const { sessionId, workspacePath } = await call('start_session', { prompt: 'Add a greeting' });
  const { planStep } = await call('add_plan_step', { sessionId, title: 'Write the greeting' });
  await call('apply_changes', {
    sessionId,
    planStep,
    changes: [{ type: 'CREATE', path: 'b.txt', content: 'hello\n' }],
  });
  expect((await call('validate', { sessionId })).validations).toMatchObject([
    { check: 'test', status: 'PASSED' },
  ]);
  expect(await call('request_review', { sessionId, summary: 'One new file.' })).toMatchObject({
    nextStep: 'APPROVE',
  });

  const session = new Session(countersign, sessionId, workspacePath);
  await session.approve();
  expect((await session.land()).status).toBe('LANDED');
  expect(project.repository.read('b.txt')).toBe('hello\n');
});
