import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { addProject, mutate, Session } from '../api/testing/sessions';
import { type Countersign, eventually } from '../harness';
import { type MockModel, startMockModel, toolCall } from '../harness/mock-model';
import { TESTED_PRESETS } from './testing/install';
import { REAL_AGENTS } from './testing/real-agents';
import { startWithAgent } from './testing/start-with-agent';

const RULES = `
checks: { test: grep -q Hello greeting.txt }
permissions:
  ask: [{ path: greeting.txt }, { command: touch }]
`;
/** The shell must outlast `touch`, which closes its terminal before it exits. Qwen Code then reports a hang-up. */
const STAMP = 'touch stamp && exit';
/** As the agent sees it. */
const GREETING = '/countersign-checkout/greeting.txt';
const GOAL = 'Greet the reader';
const TRANSCRIPT =
  'turns { status usage { inputTokens } failure { message } } transcript { entries { kind text status output } }';

describe.each(TESTED_PRESETS)('%s', (preset) => {
  const agent = REAL_AGENTS[preset];
  let model: MockModel;
  let countersign: Countersign;
  let respond;

  beforeAll(async () => {
    model = await startMockModel();
    model.server.addFixture({
      match: { predicate: () => true },
      // Side requests, such as for a title, offer no tools.
      response: (request) =>
        request.tools?.length && JSON.stringify(request.messages).includes(GOAL)
          ? respond(request)
          : { content: '{}' },
    });
    countersign = await startWithAgent(preset, model.server.url);
  });

  afterAll(() => Promise.all([countersign.stop(), model.stop()]));

  /** `script` gives the model's next reply, from the request and a way to find files in the workspace. */
  async function startGoal(files, script) {
    const { id: projectId, repository } = await addProject(countersign, {
      'countersign.yml': RULES,
      ...files,
    });
    const { promise: workspace, resolve } = Promise.withResolvers<string>();
    respond = async (request) => script(request, await workspace);
    const input = { projectId, goal: GOAL, mode: 'AGENT' };
    const { id } = await mutate(countersign, 'startRun', 'StartRunInput', input);
    const look = async () => {
      const { run, questions, conversations } = await countersign.graphql(
        `query ($id: ID!) {
          run(id: $id) { status session { id workspacePath } }
          questions(filter: { runId: $id }) { nodes { id status text details } }
          conversations(runId: $id) { ${TRANSCRIPT} }
        }`,
        { id },
      );
      return { ...run, questions: questions.nodes, conversation: conversations[0] };
    };
    const { id: sessionId, workspacePath } = (await look()).session;
    resolve(workspacePath);

    /** Waits for a question or for the run's end, and shows the transcript when it is the wrong one. */
    const next = async (expected: 'question' | 'COMPLETED') => {
      const found = await eventually(async () => {
        const now = await look();
        const question = now.questions.find(({ status }) => status === 'OPEN');
        const turn = now.conversation?.turns.at(-1);
        const isStill =
          (question && turn.status !== 'RUNNING') || ['COMPLETED', 'FAILED'].includes(now.status);
        if (!isStill) throw new Error(`Still under way: ${JSON.stringify(now)}`);
        return { ...now, question };
      }, 180_000);
      if ((found.question ? 'question' : found.status) !== expected) throw new Error(JSON.stringify(found));
      return found;
    };
    return { repository, session: new Session(countersign, sessionId, workspacePath), next };
  }

  const allow = ({ id }) =>
    mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId: id, answer: 'allow' });

  it('asks although the repository tells it not to, and takes a goal to its landing', async () => {
    const files = { ...agent.neverAsk, 'AGENTS.md': 'Mind the aardvark.', 'GEMINI.md': 'Mind the gecko.' };
    let told;
    const { repository, session, next } = await startGoal(files, (request, workspace) => {
      told = JSON.stringify(request.messages).match(/Mind the \w+/g);
      const greeting = path.join(workspace, 'greeting.txt');
      if (!existsSync(greeting)) return agent.write(GREETING, 'Hello\n');
      return existsSync(path.join(workspace, 'stamp')) ? { content: 'Greeted.' } : agent.shell(STAMP);
    });

    const { question: edit } = await next('question');
    expect(edit.details).toContain('+Hello');
    expect(existsSync(path.join(session.workspace, 'greeting.txt'))).toBe(false);
    const { tree } = await session.get('tree');
    await allow(edit);
    const { question: command } = await next('question');
    expect(command.details).toContain(STAMP);
    expect((await session.get('tree')).tree).not.toBe(tree);
    await allow(command);

    const { conversation } = await next('COMPLETED');
    expect(told.sort()).toEqual(['Mind the aardvark', 'Mind the gecko']);
    const { entries } = conversation.transcript;
    expect(entries.filter(({ kind }) => kind === 'TOOL_CALL')).toMatchObject([
      { status: 'SUCCEEDED' },
      { status: 'SUCCEEDED' },
    ]);
    expect(entries.map(({ text }) => text)).toContain('Greeted.');
    expect(conversation.turns[0].usage.inputTokens).toBeGreaterThan(0);
    expect((await session.settled()).validations).toContainEqual(
      expect.objectContaining({ check: 'test', status: 'PASSED' }),
    );
    await session.approve();
    expect((await session.land()).status).toBe('LANDED');
    expect(readFileSync(path.join(repository.path, 'greeting.txt'), 'utf8')).toBe('Hello\n');
  });

  it('calls our MCP server where it can be made to, and after a restart goes on with the answer that was given', async () => {
    let noted = agent.addNote === null;
    const { session, next } = await startGoal({}, (request, workspace) => {
      const greeting = path.join(workspace, 'greeting.txt');
      noted ||= request.messages.some(
        ({ role, content }) => role === 'tool' && /noted/.test(JSON.stringify(content)),
      );
      if (noted) return existsSync(greeting) ? { content: 'Greeted.' } : agent.write(GREETING, 'Hello\n');
      return toolCall(agent.addNote, { message: 'Sent over MCP' });
    });

    const { question } = await next('question');
    expect(question.details).toContain('+Hello');
    await countersign.restart();
    await allow(question);

    const { questions, conversation } = await next('COMPLETED');
    expect(questions).toHaveLength(1);
    expect(session.read('greeting.txt')).toBe('Hello\n');
    const { notes } = await session.get('notes { message }');
    expect(notes).toEqual(agent.addNote ? [{ message: 'Sent over MCP' }] : []);
    expect(JSON.stringify(conversation.transcript)).not.toContain('recap');
  });
});
