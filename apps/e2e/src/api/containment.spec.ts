import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from 'pg';
import { io } from 'socket.io-client';
import { type Countersign, createFolder, eventually, startCountersign } from '../harness';
import { projectToken, TokenHolder } from './testing/agents';
import { everyOperation } from './testing/operations';
import { addProject, mutate, Session } from './testing/sessions';

/** Hands its token to the test, and stays in its turn until the test gives it a script to end with. */
const AGENT = `here="$0/$COUNTERSIGN_ROLE"
  echo "$COUNTERSIGN_MCP_TOKEN" > "$here.new" && mv "$here.new" "$here.token"
  until [ -s "$here.sh" ]; do sleep 0.1; done; . "$here.sh"`;

let countersign: Countersign;
let handover: string;
let project;
beforeAll(async () => {
  handover = createFolder('handover');
  const settings = { sandbox: 'required', agents: { script: { command: ['sh', '-c', AGENT, handover] } } };
  countersign = await startCountersign({ settings });
  project = await addProject(countersign);
});
afterAll(() => countersign.stop());

async function startRun(input, server = countersign, projectId = project.id) {
  const run = { projectId, goal: 'Change things', approval: 'NONE', ...input };
  const { id } = await mutate(server, 'startRun', 'StartRunInput', run);
  const get = async (fields) => (await server.graphql(`{ run(id: "${id}") { ${fields} } }`)).run;
  const { session } = await eventually(async () => {
    const found = await get('session { id workspacePath }');
    return found.session && found;
  });
  const step = (status) =>
    eventually(async () => {
      const [first] = (await get('plans { steps { status output error } }')).plans[0].steps;
      return first.status === status && `${first.output ?? ''}${first.error ?? ''}`;
    });
  return { session: new Session(server, session.id, session.workspacePath), step };
}

async function agentInTurn(role, mode) {
  const { session } = await startRun({ mode });
  const token = await eventually(() => readFileSync(path.join(handover, `${role}.token`), 'utf8').trim());
  return { session, agent: new TokenHolder(countersign, token) };
}

async function openTo(agent, sessionId, projectId) {
  const open = [];
  for (const { name, query, variables } of everyOperation({ sessionId, projectId })) {
    const outcome = await agent.outcomeOf(query, variables);
    if (outcome !== 'FORBIDDEN') open.push(outcome === 'OK' ? name : `${name}: ${outcome}`);
  }
  return open.sort();
}

describe("an agent's token", () => {
  it('for a project opens four operations there, and none elsewhere', async () => {
    const agent = new TokenHolder(countersign, await projectToken(countersign, project.id));
    const other = await addProject(countersign);
    const [own, foreign] = [await project.start(), await other.start()];
    expect(await openTo(agent, own.id, project.id)).toEqual([
      'addNote',
      'addPlanStep',
      'session',
      'startSession',
    ]);
    expect(await openTo(agent, foreign.id, other.id)).toEqual([]);
    await expect(agent.call('show_session', { sessionId: foreign.id })).rejects.toThrow('another project');

    expect(await agent.outcomeOf(`{ session(id: "${own.id}") { notes { message } } }`)).toBe('OK');
    expect(await agent.outcomeOf(`{ session(id: "${own.id}") { project { id } } }`)).toBe('FORBIDDEN');
    expect((await agent.fetch(`/sessions/${own.id}/patch`)).status).toBe(403);
    const socket = io(countersign.url, { reconnection: false, auth: { token: agent.token } });
    const refusal = await new Promise((resolve) =>
      socket.on('connect', resolve).on('connect_error', resolve),
    );
    socket.close();
    expect(refusal).toMatchObject({ data: { status: 403 } });
  });

  it('is stored as a hash, and can be revoked', async () => {
    const agent = new TokenHolder(countersign, await projectToken(countersign, project.id));
    const database = new Client(countersign.databaseUrl);
    await database.connect();
    const { rows } = await database.query('SELECT * FROM agent_tokens').finally(() => database.end());
    expect(rows).not.toEqual([]);
    expect(JSON.stringify(rows)).not.toContain(agent.token.slice(-24));
    await countersign.graphql(`mutation { revokeAgentToken(input: { token: "${agent.token}" }) }`);
    expect((await agent.fetch('/mcp', {})).status).toBe(401);
  });

  it('for a role that reads changes nothing, and ends with its session', async () => {
    const { session, agent } = await agentInTurn('planner', 'PLAN');
    expect(await openTo(agent, session.id, project.id)).toEqual(['addNote', 'session']);
    await expect(
      agent.call('apply_changes', { changes: [{ type: 'DELETE', path: 'a.txt' }] }),
    ).rejects.toThrow();
    expect(await agent.call('show_session')).toMatchObject({ sessionId: session.id, changedFiles: [] });
    await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
    expect((await agent.fetch('/mcp', {})).status).toBe(401);
  });

  it("for a developer reaches its own session until its turn ends, and never the user's checkout", async () => {
    const { session, agent } = await agentInTurn('developer', 'AGENT');
    expect(await openTo(agent, session.id, project.id)).toEqual(['addNote', 'addPlanStep', 'session']);
    expect(await openTo(agent, (await project.start()).id, project.id)).toEqual([]);
    expect(await agent.toolNames()).not.toContain('start_session');

    const script = `touch ${project.repository.path}/stray 2> refusal.log; git status --short > status.log\n`;
    writeFileSync(path.join(handover, 'developer.sh'), script);
    await eventually(async () => (await agent.fetch('/mcp', {})).status === 401);
    expect(session.read('refusal.log')).toContain('No such file');
    expect(session.read('status.log')).toContain('?? refusal.log');
    expect(project.repository.exists('stray')).toBe(false);
  });
});

describe('the sandbox', () => {
  const shell = (input) => ({
    mode: 'EXECUTE',
    plan: { steps: [{ id: 'run', description: 'Run it', tool: 'shell', input }] },
  });

  it('lets setup, checks and hooks do ordinary work, away from the data folder', async () => {
    const hidden = `test ! -e ${countersign.home}/config.yml`;
    const { repository, start } = await addProject(countersign, {
      'countersign.yml': `network: deny\nsetup: npm install --no-audit && ${hidden}\nchecks:\n  test: npm test && ${hidden}\n`,
      '.gitignore': 'node_modules/\npackage-lock.json\n',
      'package.json': JSON.stringify({
        dependencies: { own: 'file:own' },
        scripts: { test: 'node -r own -e 0' },
      }),
      'own/package.json': '{ "name": "own" }',
      'own/index.js': '',
    });
    repository.write(
      '.git/hooks/pre-commit',
      `#!/bin/sh\ngit diff --cached --name-only | grep b.txt && ${hidden}\n`,
    );
    const session = await start();
    await session.create('b.txt', 'hello\n');
    await session.validate();
    const passed = { status: 'PASSED', sandbox: 'ON' };
    expect(
      await session.get('sandboxNotice validations(kinds: [SETUP, CHECK, HOOKS]) { status sandbox }'),
    ).toEqual({
      sandboxNotice: null,
      validations: [passed, passed, passed],
    });
  });

  it.each([
    ['allow', 'SUCCEEDED', true],
    ['deny', 'FAILED', false],
  ])('is left only after a question, even in an approved plan: %s', async (answer, status, isWritten) => {
    const file = path.join(countersign.home, `written-after-${answer}`);
    const { session, step } = await startRun(
      shell({ command: `touch ${file}`, outsideSandbox: true, reason: 'To try' }),
    );
    const question = await eventually(
      async () => (await session.questions()).find((one) => one.status === 'OPEN') ?? null,
    );
    expect(question.options).toEqual(['allow', 'deny']);
    await mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId: question.id, answer });
    await step(status);
    expect(existsSync(file)).toBe(isWritten);
  });

  it('holds a shell step', async () => {
    const { step } = await startRun(shell({ command: `touch ${project.repository.path}/stray` }));
    expect(await step('FAILED')).toContain('No such file');
  });
});

describe('on a machine where the sandbox does not work', () => {
  const WHY = expect.stringMatching(/No namespaces.*[Ii]nstall bubblewrap/);
  const FIELDS =
    'sandboxNotice validations { status sandbox error machineFault } timeline { nodes { summary } }';

  async function refusedCommand(sandbox) {
    const programs = createFolder('programs');
    writeFileSync(path.join(programs, 'bwrap'), '#!/bin/sh\necho No namespaces >&2; exit 1\n', {
      mode: 0o755,
    });
    const env = { PATH: [programs, countersign.env.PATH].join(path.delimiter) };
    const server = await startCountersign({ settings: { sandbox }, env });
    const session = await (await addProject(server)).start();
    await session.validate({ command: 'true' });
    expect(await session.get(FIELDS)).toMatchObject({
      sandboxNotice: null,
      validations: [{ status: 'ERROR', sandbox: 'UNAVAILABLE', error: WHY, machineFault: true }],
    });
    const { questions } = await server.graphql('{ questions { nodes { id text } } }');
    const { probes } = (await server.cli(['doctor', '--json'])).json();
    return {
      server,
      session,
      questions: questions.nodes,
      probe: probes.find(({ name }) => name === 'sandbox'),
    };
  }

  it('runs nothing until a person has decided, and then says so', async () => {
    const { server, session, questions, probe } = await refusedCommand('auto');
    expect(probe).toMatchObject({ status: 'WARNING', message: WHY });
    expect(questions).toMatchObject([{ text: expect.stringContaining('run without a sandbox on') }]);
    await mutate(server, 'answerQuestion', 'AnswerQuestionInput', {
      questionId: questions[0].id,
      answer: 'allow',
    });
    await session.validate({ command: 'true' });
    const found = await session.get(FIELDS);
    const shown = await server.cli(['sandbox', 'show']);
    await server.stop();
    expect(found).toMatchObject({
      sandboxNotice: WHY,
      validations: [{}, { status: 'PASSED', sandbox: 'UNAVAILABLE' }],
    });
    expect(found.timeline.nodes.filter(({ summary }) => summary.includes('not sandboxed'))).toHaveLength(1);
    expect(shown.stdout).toMatch(/run without a sandbox on \S+ +Operator/);
  });

  it('asks no one under "required"', async () => {
    const { server, questions, probe } = await refusedCommand('required');
    await server.stop();
    expect([questions, probe]).toMatchObject([[], { status: 'FAILED', message: WHY }]);
  });
});
