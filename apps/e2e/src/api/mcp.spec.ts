import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import path from 'node:path';
import { type Countersign, ROOT, startCountersign } from '../harness';
import { projectToken, TokenHolder } from './testing/agents';
import { addProject, FILES, mutate, Session } from './testing/sessions';

let countersign: Countersign;
beforeAll(async () => (countersign = await startCountersign()));
afterAll(() => countersign.stop());

async function agentInSession(rules = '') {
  const project = await addProject(countersign, { 'countersign.yml': FILES['countersign.yml'] + rules });
  const agent = new TokenHolder(countersign, await projectToken(countersign, project.id));
  const { sessionId, workspacePath } = await agent.call('start_session', { prompt: 'Add a greeting' });
  const call = (name, input = {}) => agent.call(name, { sessionId, ...input });
  return { project, agent, call, session: new Session(countersign, sessionId, workspacePath) };
}

const create = (file, content = 'hello\n') => [{ type: 'CREATE', path: file, content }];
const answer = (questionId, text) =>
  mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer: text });

it('takes a session as far as a review, and has no tool that goes further', async () => {
  const { agent, call, session } = await agentInSession();
  expect(await agent.toolNames()).not.toContainEqual(expect.stringMatching(/approve|land|waive|^answer/));
  const { planStep } = await call('add_plan_step', { title: 'Write the greeting' });
  await call('apply_changes', { planStep, changes: create('b.txt', 'broken\n') });
  expect((await call('validate')).validations).toMatchObject([{ status: 'FAILED', output: 'b.txt\n' }]);

  const asked = await call('ask_operator', { question: 'Which word?', waitSeconds: 0 });
  expect(asked.status).toBe('OPEN');
  const reading = call('read_answer', { questionId: asked.questionId });
  await answer(asked.questionId, 'Howdy');
  expect(await reading).toMatchObject({ status: 'ANSWERED', answer: 'Howdy' });

  await call('apply_changes', { planStep, changes: [{ type: 'UPDATE', path: 'b.txt', content: 'Howdy\n' }] });
  expect((await call('show_diff')).diff).toContain('+Howdy');
  expect(await call('request_review', { summary: 'Done.' })).toMatchObject({
    finished: true,
    nextStep: 'APPROVE',
  });
  expect(await session.questions()).toContainEqual(
    expect.objectContaining({ status: 'OPEN', options: ['approve', 'reject'] }),
  );
  expect(await session.get('planSteps { kind } notes { author }')).toEqual({
    planSteps: [{ kind: 'PLANNED' }],
    notes: [{ author: 'Terminal agent' }],
  });
});

it('registers work that came with no plan step', async () => {
  const { call, session } = await agentInSession();
  session.write('direct.txt', 'hello\n');
  await call('validate', { waitSeconds: 0 });
  await call('apply_changes', { changes: create('b.txt'), reason: 'Noticed on the way.' });
  await expect(call('apply_changes', { changes: create('b.txt') })).rejects.toThrow('b.txt');
  expect((await call('show_session')).planSteps).toMatchObject([
    { kind: 'AD_HOC', title: expect.stringContaining('straight into the workspace') },
    { kind: 'AD_HOC', title: 'Changed b.txt', details: 'Noticed on the way.' },
  ]);
});

it('refuses such work under a strict policy', async () => {
  const { call, session } = await agentInSession('policy: strict\n');
  await expect(call('apply_changes', { changes: create('b.txt') })).rejects.toThrow(
    /^FORBIDDEN.*add_plan_step/,
  );
  await expect(call('apply_changes', { changes: create('b.txt'), planStep: 1 })).rejects.toThrow('no step 1');
  session.write('direct.txt', 'hello\n');
  await expect(call('validate')).rejects.toThrow('strict');
  expect((await call('show_session')).changedFiles).toEqual(['direct.txt']);
});

it('follows the permission rules', async () => {
  const rules = 'permissions:\n  deny: [{ path: "keys/**" }, { tool: add_note }]\n  ask: [{ path: b.txt }]\n';
  const { call, session } = await agentInSession(rules);
  await expect(call('apply_changes', { changes: create('keys/new') })).rejects.toThrow('deny rule');
  await expect(call('add_note', { message: 'Hello' })).rejects.toThrow('deny rule');
  expect(await call('apply_changes', { changes: create('b.txt') })).toMatchObject({ applied: false });
  await answer((await session.questions())[0].id, 'allow');
  expect(await call('apply_changes', { changes: create('b.txt') })).toMatchObject({ applied: true });
  await session.create('keys/old', 'not for agents\n');
  expect((await call('show_diff')).diff).not.toContain('not for agents');
});

it("takes the operator's token for an agent's", async () => {
  const project = await addProject(countersign);
  const caller = new TokenHolder(countersign, countersign.token);
  const { sessionId } = await caller.call('start_session', { projectId: project.id, prompt: 'Tidy up' });
  expect(await new Session(countersign, sessionId, '').get('startedBy')).toEqual({ startedBy: 'MCP agent' });
});

it('serves the same tools on standard input and output', async () => {
  const { repository } = await addProject(countersign);
  const client = new Client({ name: 'test', version: '1' });
  const args = [path.join(ROOT, 'dist/cli/main.mjs'), 'mcp', '--repo', repository.path, '--name', 'Bridged'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: countersign.env }));
  const { content } = await client.callTool({ name: 'start_session', arguments: { prompt: 'Tidy up' } });
  await client.close();
  const session = new Session(countersign, JSON.parse(content[0].text).sessionId, '');
  expect(await session.get('startedBy')).toEqual({ startedBy: 'Bridged' });
});
