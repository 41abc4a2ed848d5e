import { projectToken, TokenHolder } from '../api/testing/agents';
import { chunk, SETTINGS } from '../api/testing/packages';
import { addProject, codes, FILES, mutate, Session, startSession } from '../api/testing/sessions';
import { type Countersign, eventually, startCountersign } from '../harness';
import { BOT_TOKEN, FakeTelegram } from '../telegram/testing/fake-telegram';
import { join } from './testing/people';

const RULES = { 'countersign.yml': `${FILES['countersign.yml']}approver: another\n` };
const ROLES = { 'developer.sh': 'echo done > $key.txt; echo Wrote it.', 'qa.sh': 'pass' };
const reply = (value) => ({ command: ['sh', '-c', `cat > /dev/null; echo '${JSON.stringify(value)}'`] });
const DRAFT = {
  title: 'Export',
  goal: 'Export reports',
  users: ['Analysts'],
  scope: ['An export'],
  acceptance: ['It works'],
  validation: ['Tests'],
};
const PLANNERS = {
  intake: reply(DRAFT),
  'requirements-review': reply({ verdict: 'PASS' }),
  'chunk-planner': reply({ chunks: [chunk('api', { covers: [1] })] }),
};
const CHATS = { author: 11, reviewer: 22, unpaired: 33 };
const PUBLIC_URL = 'https://localhost:8443';

let countersign: Countersign;
let telegram;
let project;
let author;
let reviewer;

beforeAll(async () => {
  telegram = await new FakeTelegram().start();
  const bot = { allowedUsers: [CHATS.unpaired], apiRoot: telegram.url };
  countersign = await startCountersign({
    settings: {
      agents: { ...SETTINGS.agents, ...PLANNERS },
      roles: { ...SETTINGS.roles, ...Object.fromEntries(Object.keys(PLANNERS).map((role) => [role, role])) },
      telegram: bot,
      publicUrl: PUBLIC_URL,
    },
    env: { TELEGRAM_BOT_TOKEN: BOT_TOKEN },
  });
  project = await addProject(countersign, { ...RULES, ...ROLES });
  [author, reviewer] = await Promise.all([
    join(countersign, 'author', 'ADMIN'),
    join(countersign, 'reviewer'),
  ]);
});
afterAll(async () => {
  await countersign.stop();
  telegram.stop();
});

const as = (caller, { id }) => new Session(caller, id, '');
const answer = (caller, { id: questionId }) =>
  mutate(caller, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer: 'approve' }, 'answeredBy');

async function checked(prompt, file, projectId = project.id) {
  const session = await startSession(author, projectId, prompt);
  await session.create(file, 'text\n');
  await session.validate();
  return session;
}

it('refuses the requester and the operator, and names the approver everywhere', async () => {
  const session = await checked('Add b', 'b.txt');
  const [question] = await session.questions();
  await expect(session.approve()).rejects.toThrow('other than author');
  await expect(answer(author, question)).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await expect(as(countersign, session).approve()).rejects.toThrow('someone with an account');
  const env = { COUNTERSIGN_URL: author.url, COUNTERSIGN_TOKEN: author.token };
  const refused = await countersign.cli(['land', session.id, '--yes'], { env });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('Ask another approver') });

  // The approval has to outlive a merge of the target.
  project.repository.commit('Meanwhile', { 'other.md': 'other\n' });
  expect(await answer(reviewer, question)).toEqual({ answeredBy: 'reviewer' });
  expect((await session.settled()).status).toBe('LANDED');
  const record = await session.get(
    'startedBy receipt reviews { reviewer } timeline { nodes { type actor } }',
  );
  expect(record).toMatchObject({
    startedBy: 'author',
    reviews: [{ reviewer: 'reviewer' }, { reviewer: 'reviewer' }],
  });
  expect(record.timeline.nodes).toContainEqual({ type: 'review.recorded', actor: 'reviewer' });
  const statement = JSON.parse(Buffer.from(JSON.parse(record.receipt).payload, 'base64').toString());
  expect(statement.predicate.approver).toBe('reviewer');
});

it('counts whoever edits the session as a requester', async () => {
  const session = as(reviewer, await startSession(author, project.id));
  await session.create('c.txt', 'c\n');
  await expect(session.approve()).rejects.toThrow('other than author and reviewer');
});

it("lets a reviewer run a command, but not take that command's edits", async () => {
  const session = as(reviewer, await startSession(author, project.id));
  const { validations } = await session.validate({ command: 'echo more >> a.txt' });
  await session.approve();
  await mutate(reviewer, 'takeValidationChanges', 'ValidationInput', { validationId: validations[0].id });
  await expect(session.approve()).rejects.toThrow('other than author and reviewer');
});

it('counts an agent as the person it acts for, whatever it is called', async () => {
  const input = { projectId: project.id, name: 'reviewer' };
  const { token } = await mutate(author, 'createAgentToken', 'CreateAgentTokenInput', input, 'token');
  for (const [secret, name] of [
    [token, 'reviewer (for author)'],
    [author.token, 'MCP agent (for author)'],
  ]) {
    const agent = new TokenHolder(countersign, secret);
    const { sessionId: id } = await agent.call('start_session', { projectId: project.id, prompt: 'Do it' });
    expect(await as(author, { id }).get('startedBy')).toEqual({ startedBy: name });
    await expect(as(author, { id }).approve()).rejects.toThrow('other than author,');
    await as(reviewer, { id }).approve();
  }

  const { id } = await startSession(author, project.id);
  const helper = new TokenHolder(countersign, await projectToken(reviewer, project.id));
  await helper.call('apply_changes', { sessionId: id, changes: [{ type: 'DELETE', path: 'a.txt' }] });
  await expect(as(reviewer, { id }).approve()).rejects.toThrow('other than author and reviewer');
});

it('holds for a run', async () => {
  const changes = [{ type: 'CREATE', path: 'run.txt', content: 'run\n' }];
  const plan = { steps: [{ id: 'edit', description: 'Add it', tool: 'apply_changes', input: { changes } }] };
  const input = { projectId: project.id, goal: 'Add a file', approval: 'NONE', plan };
  const run = await mutate(author, 'startRun', 'StartRunInput', input, 'session { id }');
  const question = await eventually(async () => (await as(author, run.session).questions())[0] ?? null);
  await expect(answer(author, question)).rejects.toThrow('other than author');
});

it('does not count an approval that the requester gave before the rule came', async () => {
  const relaxed = await addProject(countersign);
  const session = await checked('Early', 'b.txt', relaxed.id);
  await session.approve();
  expect(codes(await session.get())).toEqual([]);
  relaxed.repository.commit('Ask for another approver', RULES);
  expect(codes(await session.get())).toEqual(['NOT_APPROVED']);
  await expect(session.land()).rejects.toMatchObject({ code: 'GATE_CLOSED' });
});

it("lets a package's chunks land on its branch, and bars the author of its requirement from the final review", async () => {
  const input = { projectId: project.id, source: 'Export things' };
  const { id: requirementId } = await mutate(author, 'addRequirement', 'AddRequirementInput', input);
  const until = (status) =>
    eventually(async () => {
      const { requirement } = await author.graphql(
        `{ requirement(id: "${requirementId}") { status plans { workPackage { id } } } }`,
      );
      expect(requirement).toMatchObject({ status });
      return requirement;
    });
  await until('WAITING_FOR_APPROVAL');
  await mutate(reviewer, 'approveRequirement', 'ApproveRequirementInput', { requirementId, version: 1 });
  const { id } = (await until('PLANNED')).plans[0].workPackage;
  await mutate(reviewer, 'approveWorkPackage', 'WorkPackageInput', { workPackageId: id });
  const get = async (fields) =>
    (await author.graphql(`{ workPackage(id: "${id}") { ${fields} } }`)).workPackage;
  const question = await eventually(
    async () => (await get('questions { id text }')).questions.find((one) => /^Land/.test(one.text)) ?? null,
  );
  await expect(answer(author, question)).rejects.toThrow('other than author,');
  await answer(reviewer, question);
  await eventually(async () => (await get('status')).status === 'COMPLETED');
});

it('holds in Telegram, where a user is the person whose code paired them', async () => {
  for (const [person, chat] of [
    [author, CHATS.author],
    [reviewer, CHATS.reviewer],
  ]) {
    const { createTelegramPairing } = await person.graphql('mutation { createTelegramPairing { code } }');
    telegram.send(chat, `/start ${createTelegramPairing.code}`);
    await telegram.received(chat, /Paired/);
  }
  const session = await checked('From the phone', 'phone.txt');
  const asked = (chat) => telegram.received(chat, /Land “From the phone”/);
  const approve = async (chat) => telegram.press(chat, await asked(chat), 'approve');
  expect((await asked(CHATS.reviewer)).text).toContain(`${PUBLIC_URL}/sessions/${session.id}`);
  expect(await approve(CHATS.author)).toContain('Ask another approver');
  expect(await approve(CHATS.unpaired)).toContain('someone with an account');
  expect(await approve(CHATS.reviewer)).toBe('Answered: approve');
  await session.settled();
  expect(await session.get('status reviews { reviewer }')).toEqual({
    status: 'LANDED',
    reviews: [{ reviewer: 'reviewer' }],
  });

  await mutate(author, 'setPersonRole', 'PersonRoleInput', { name: 'reviewer', role: 'VIEWER' });
  expect(await approve(CHATS.reviewer)).toContain('not allowed');
});
