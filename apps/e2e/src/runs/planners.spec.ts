import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, startCountersign } from '../harness';
import { type MockModel, startMockModel, toolCall } from '../harness/mock-model';
import { CHECKED, Project, shell, statuses, step, write } from './testing/runs';

const PLANNERS = ['loop', 'feedback', 'faulty', 'hopeless', 'dry', 'debug', 'subscription', 'deep'];
const SKILL =
  '---\nname: answer\ndescription: Writes the answer.\nchecks: [answer]\n---\nWrite it in answer.txt.\n';

let model: MockModel;
let countersign: Countersign;
let project: Project;

beforeAll(async () => {
  model = await startMockModel();
  const script = (text: string): object => ({ command: ['sh', '-c', text] });
  countersign = await startCountersign({
    env: model.env,
    settings: {
      models: Object.fromEntries(PLANNERS.map((name) => [name, model.settings(name)])),
      agents: {
        learner: script(
          'if grep -q "checks failed"; then echo 2 >> answer.txt; tr -d "\\n" < answer.txt > a; mv a answer.txt; else echo 4 > answer.txt; fi; echo Done',
        ),
        boaster: script('cat > /dev/null; echo All tests pass'),
        dawdler: script('cat > /dev/null; sleep 600'),
      },
      roles: { planner: 'loop', developer: 'boaster' },
    },
  });
  project = await Project.add(countersign, {
    ...CHECKED,
    'AGENTS.md': 'Mind the gap.\n',
    '.agents/skills/answer/SKILL.md': SKILL,
  });
});
afterAll(async () => {
  await countersign.stop();
  await model.stop();
});

const plan = (...steps: object[]): string => JSON.stringify({ steps });
const good = plan(write('fix', 'answer.txt', '42\n'));
const sentTo = (name: string): string[] =>
  model.requests(name).map(({ messages }) => JSON.stringify(messages));

describe('with a planner', () => {
  it('clarifies, fails a check, and plans again from the checkpoint before', async () => {
    model.queue('loop', [
      toolCall('read_file', { path: 'answer.txt' }),
      '{ "clarification": "The answer to what?" }',
      plan(write('guess', 'answer.txt', 'forty-one\n'), write('litter', 'litter.txt', 'x', 'CREATE')),
      `<think>{x}</think>Here it is.\n\`\`\`json\n${plan(shell('clean', 'test ! -e litter.txt'), write('fix', 'answer.txt', '42\n'))}\n\`\`\``,
    ]);
    const driver = await project.start({ approval: 'PLAN' });
    await driver.until((run) => run.status === 'WAITING_FOR_CLARIFICATION');
    await driver.answer('To everything');
    await driver.answer('approve');
    await driver.answer('approve');

    const run = await driver.ended();
    expect(run).toMatchObject({
      status: 'COMPLETED',
      iteration: 2,
      plans: [{ outcome: 'FAILED' }, { outcome: 'SUCCEEDED' }],
    });
    expect(run.usage.inputTokens).toBeGreaterThan(0);
    const [first, afterReading, , last] = sentTo('loop');
    expect(first).toContain('Mind the gap.');
    expect(afterReading).toContain('unknown');
    expect(last).toContain('To everything');
    expect(last).toMatch(/failed with exit code 1\\nforty-one/);
  });

  it('takes the feedback of a rejection into the next plan', async () => {
    model.queue('feedback', [plan(shell('a', 'rm answer.txt')), good]);
    const driver = await project.start({ agent: 'feedback', mode: 'EXECUTE', approval: 'PLAN' });
    await driver.answer('reject', 'Delete nothing');
    await driver.answer('approve');
    expect(await driver.ended()).toMatchObject({
      status: 'COMPLETED',
      plans: [{ outcome: 'REJECTED', feedback: 'Delete nothing' }, { outcome: 'SUCCEEDED' }],
    });
    expect(sentTo('feedback')[1]).toContain('Delete nothing');
  });

  it('quotes the fault of a cut-off or cyclic plan, and keeps no part of it', async () => {
    model.queue('faulty', [good.slice(0, -12), plan(shell('a', 'true', { dependsOn: ['a'] })), good]);
    const run = await (await project.start({ agent: 'faulty', mode: 'PLAN' })).ended();
    expect(run).toMatchObject({ status: 'PLANNED', plans: [{ source: 'PLANNER', steps: [{ key: 'fix' }] }] });
    expect(sentTo('faulty').slice(1)).toEqual([
      expect.stringContaining('cut off'),
      expect.stringContaining('cycle: a → a'),
    ]);
  });

  it('gives up on a planner that keeps sending an empty plan', async () => {
    model.always('hopeless', () => plan());
    const run = await (await project.start({ agent: 'hopeless' })).ended();
    expect(run).toMatchObject({ status: 'FAILED', plans: [], summary: expect.stringContaining('no steps') });
    expect(sentTo('hopeless')).toHaveLength(3);
  });

  it('asks no one in a dry run', async () => {
    model.queue('dry', ['{ "clarification": "Which file?" }']);
    const run = await (await project.start({ agent: 'dry', dryRun: true })).ended();
    expect(run).toMatchObject({
      status: 'DRY_RUN',
      questions: [],
      summary: expect.stringContaining('Which file?'),
    });
  });

  it('debugs: reproduces first, and keeps the reproduction through a failed fix', async () => {
    const reproduce = (command: string): string =>
      JSON.stringify({ steps: [write('test', 'repro.sh', command, 'CREATE')], reproduction: 'sh repro.sh' });
    model.queue('debug', [
      reproduce('true'),
      reproduce('grep -qx 42 answer.txt'),
      plan(write('near', 'answer.txt', '420\n')),
      good,
    ]);
    const run = await (await project.start({ agent: 'debug', mode: 'DEBUG' })).ended();
    expect(run.plans.map(({ outcome }: any) => outcome)).toEqual([
      'FAILED',
      'SUCCEEDED',
      'FAILED',
      'SUCCEEDED',
    ]);
    expect(run).toMatchObject({
      status: 'COMPLETED',
      summary: expect.stringContaining('reproduction passed'),
    });
    expect(readFileSync(path.join(run.session.workspacePath, 'repro.sh'), 'utf8')).toContain('grep');
  });
});

describe('with an agent', () => {
  it('feeds a failed check back, and keeps the work', async () => {
    const run = await (await project.start({ mode: 'AGENT', agent: 'learner' })).ended();
    expect(run).toMatchObject({ status: 'COMPLETED', iteration: 2, conversations: [{ role: 'developer' }] });
  });

  it("takes no agent's word for the checks", async () => {
    const run = await (await project.start({ mode: 'AGENT', maxIterations: 2 })).ended();
    expect(run).toMatchObject({
      status: 'FAILED',
      summary: expect.stringContaining('limit of 2 iterations'),
    });
  });

  it("judges a skill by its checks, and holds a delegated goal to the step's timeout", async () => {
    const driver = await project.execute(
      [
        { id: 'skill', skill: 'answer' },
        { id: 'slow', tool: 'delegate', input: { goal: 'Think', agent: 'dawdler' }, timeout: '300ms' },
        { id: 'plain', tool: 'delegate', input: { goal: 'Talk' } },
      ],
      { mode: 'EXECUTE' },
    );
    const run = await driver.ended();
    expect(statuses(run)).toEqual({ skill: 'FAILED', slow: 'FAILED', plain: 'SUCCEEDED' });
    expect(step(run, 'skill').error).toBe('The check answer did not pass.');
    expect(step(run, 'slow').error).toContain('timed out');
  });

  it('asks once about delegating when told always, and stops two deep', async () => {
    model.always('deep', ({ messages }) => {
      const last = messages.at(-1);
      const goal = `Part ${model.requests('deep').length}`;
      return last?.role === 'tool'
        ? JSON.stringify(last.content)
        : toolCall('delegate', { goal, agent: 'deep' });
    });
    const driver = await project.start({ mode: 'AGENT', agent: 'deep', maxIterations: 1 });
    await driver.answer('always');
    const run = await driver.ended();
    expect([run.questions.length, run.conversations.length]).toEqual([1, 3]);
    expect(sentTo('deep').at(-1)).toContain('only 2 deep');
  });
});

describe('budgets', () => {
  it('stops at its tokens though no cost is reported, and only an answer lets it go on', async () => {
    const usage = { prompt_tokens: 900, completion_tokens: 300 };
    const edit = toolCall('apply_changes', {
      changes: [{ type: 'UPDATE', path: 'answer.txt', content: '42\n' }],
    });
    model.queue('subscription', [
      { ...edit, usage },
      { content: 'Done', usage },
    ]);
    const driver = await project.start({
      mode: 'AGENT',
      agent: 'subscription',
      budget: { tokens: 1000, costUsd: 5 },
    });
    expect((await driver.question()).text).toContain('1,200 tokens of 1,000');
    await expect(driver.mutate('resumeRun')).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(await driver.read()).toMatchObject({ status: 'PAUSED', usage: { costUsd: null } });
    expect(sentTo('subscription')).toHaveLength(1);

    await driver.answer('continue');
    expect(await driver.ended()).toMatchObject({ status: 'COMPLETED', budget: { tokens: 2200 } });
  });

  it('stops at its time an agent that reports nothing', async () => {
    const driver = await project.start({ mode: 'AGENT', agent: 'dawdler', budget: { durationMs: 500 } });
    expect((await driver.answer('stop')).text).toContain('of 500ms');
    expect(await driver.ended()).toMatchObject({
      status: 'CANCELLED',
      summary: expect.stringContaining('budget'),
    });
  });
});
