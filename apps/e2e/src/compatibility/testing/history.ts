import { chunk, WorkPackage } from '../../api/testing/packages';
import { projectToken } from '../../api/testing/agents';
import { addProject, FILES, mutate, Session, startSession } from '../../api/testing/sessions';
import { SITE } from '../../api/testing/site';
import { countersignOptions } from '../../forges/testing/hosted';
import { ForgeProject, until } from '../../forges/testing/landings';
import { eventually } from '../../harness';
import { findBrowser } from '../../harness/find-browser';
import { toolCall } from '../../harness/mock-model';
import { RunDriver, shell, write } from '../../runs/testing/runs';
import { cookieOf, join, post } from '../../team/testing/people';
import { BOT_TOKEN } from '../../telegram/testing/fake-telegram';

export const PERSON = 'approver';
const TELEGRAM_USER = 11;

const REPORT = '<testsuite><testcase name="reads a.txt"/></testsuite>';
const PROJECT_FILES = {
  ...SITE,
  '.gitignore': `${FILES['.gitignore']}junit.xml\n`,
  'test.sh': `echo '${REPORT}' > junit.xml; echo Tested; ! grep -l broken *.txt\n`,
  'countersign.yml': `
checks: { test: { run: sh test.sh, report: junit.xml } }
services: { web: { run: node server.cjs, ready: 'http://127.0.0.1:\${PORT}/' } }
permissions: { ask: [{ command: touch }] }
env: { REGION: { from: REGION } }
`,
};

const REPLIES = {
  intake: {
    title: 'Export',
    goal: 'Export the orders',
    users: ['Shop owners'],
    scope: ['A CSV export'],
    acceptance: ['It has a header'],
    validation: ['Tests'],
  },
  'requirements-review': { verdict: 'PASS' },
  'chunk-planner': { chunks: [chunk('header', { covers: [1] })] },
};

export function historyOptions({ model, telegram, forge }) {
  const { env, settings } = countersignOptions([forge]);
  const roles = Object.fromEntries([...Object.keys(REPLIES), 'developer', 'qa'].map((role) => [role, role]));
  const models = Object.fromEntries(Object.keys(roles).map((role) => [role, model.settings(role)]));
  return {
    env: { ...env, ...model.env, REGION: 'north', TELEGRAM_BOT_TOKEN: BOT_TOKEN, CHROME_BIN: findBrowser() },
    settings: { models, roles, forges: settings.forges, telegram: { apiRoot: telegram.url } },
  };
}

/** Uses every feature that stores something, through the API, and ends with everything paused. Returns the two repositories. */
export async function makeHistory(countersign, { model, telegram, forge }) {
  const project = await addProject(countersign, PROJECT_FILES);
  const projectId = project.id;
  const call = (name, input) =>
    mutate(countersign, name, `${name[0].toUpperCase()}${name.slice(1)}Input`, input);
  const world = { countersign, model, projectId, call };

  await mutate(countersign, 'grantSandbox', 'GrantSandboxInput', { projectId }, 'kind');
  const person = await join(countersign, PERSON);
  await post(countersign.url, '/auth/sign-in', { name: PERSON, password: 'not the password' });
  await signOutOperator(countersign);
  await pairTelegram(person, telegram);
  await projectToken(countersign, projectId);
  await call('remember', { projectId, text: 'Prices are whole cents, never floats', domain: 'pricing' });
  await call('registerDebt', { projectId, text: 'The cart is priced twice' });

  await landAndUndo(await startSession(person, projectId, 'Say "héllo"\n\\N\tin 日本語'));
  await runGoals(world);
  await buildRequirement(world);
  await markLinesAndDelete(project);
  const clone = await useForge(world, await forge.host({ protection: { approvals: 1 } }));
  await leaveOpen(world, await project.start('Break the page'));
  return { repository: project.repository, clone };
}

async function signOutOperator(countersign) {
  const { createSignInLink: link } = await countersign.graphql('mutation { createSignInLink }');
  await post(
    countersign.url,
    '/auth/sign-out',
    {},
    { cookie: cookieOf(await fetch(link, { redirect: 'manual' })) },
  );
}

async function pairTelegram(person, telegram) {
  const newCode = async () =>
    (await person.graphql('mutation { createTelegramPairing { code } }')).createTelegramPairing.code;
  telegram.send(TELEGRAM_USER, `/start ${await newCode()}`);
  await telegram.received(TELEGRAM_USER, /./);
  await newCode();
}

async function landAndUndo(session) {
  await session.call('addPlanStep', 'AddPlanStepInput', { title: 'Add the greeting' });
  await session.call('addNote', 'AddNoteInput', { message: 'It is <b>not</b> translated' });
  await session.apply(
    { type: 'CREATE', path: 'héllo.txt', content: 'héllo\r\n' },
    { type: 'CREATE', path: 'logo.bin', content: 'AAH+/w==', encoding: 'BASE64' },
  );
  await session.call('addComment', 'AddCommentInput', { path: 'héllo.txt', line: 1, body: 'Why CRLF?' });
  await session.ready();
  expect(await session.land()).toMatchObject({ status: 'LANDED' });
  await session.call('undoSession');
}

async function runGoals({ countersign, model, projectId, call }) {
  const start = async (input) =>
    new RunDriver(countersign, (await call('startRun', { projectId, ...input })).id);

  const steps = [write('note', 'note.txt', 'note\n', 'CREATE'), shell('greet', 'echo hello')];
  const planned = await start({
    goal: 'Write a note',
    plan: { steps },
    attachments: [{ name: 'brief.txt', content: btoa('Be brief.') }],
  });
  await planned.answer('approve');
  expect(await planned.ended()).toMatchObject({ status: 'COMPLETED' });

  model.queue('developer', [
    toolCall('search_memories', { query: 'prices' }),
    toolCall('shell', { command: 'touch prices.txt' }),
    'Added the file.',
  ]);
  const free = await start({ goal: 'List the prices in cents', mode: 'AGENT', agent: 'developer' });
  await free.answer('always');
  expect(await free.ended()).toMatchObject({ status: 'COMPLETED' });
}

async function buildRequirement({ countersign, model, projectId, call }) {
  for (const [role, reply] of Object.entries(REPLIES)) model.always(role, () => JSON.stringify(reply));
  const append = (content) =>
    toolCall('apply_changes', { changes: [{ type: 'APPEND', path: 'a.txt', content }] });
  model.queue('developer', [append('id\n'), 'Wrote it.', append('item\n'), 'Named the second column.']);
  const verdicts = [
    { verdict: 'BLOCKED', classification: 'fixable', findings: ['A column has no name'] },
    { verdict: 'PASS', criteria: [{ criterion: 'It works', met: true, evidence: 'Read it' }] },
  ];
  model.queue(
    'qa',
    verdicts.map((verdict) => JSON.stringify(verdict)),
  );

  const { id } = await call('addRequirement', { projectId, source: 'Let owners export their orders' });
  const until = (status) =>
    eventually(async () => {
      const query = 'query ($id: ID!) { requirement(id: $id) { status plans { workPackage { id } } } }';
      const { requirement } = await countersign.graphql(query, { id });
      expect(requirement).toMatchObject({ status });
      return requirement;
    });
  await until('WAITING_FOR_APPROVAL');
  await call('approveRequirement', { requirementId: id, version: 1 });
  const { plans } = await until('PLANNED');

  const work = new WorkPackage(countersign, plans[0].workPackage.id, null, projectId);
  await work.call('approveWorkPackage');
  await work.answer(/^Land/, 'approve');
  await work.until('COMPLETED');
}

async function markLinesAndDelete(project) {
  const [marked, deleted] = [await project.start('Double it'), await project.start('Forget this')];
  await marked.create('double.js', 'export function double(n) {\n  return n * 2;\n}\n');
  await marked.validate();
  await eventually(async () =>
    expect((await marked.get('lineEvidence { status }')).lineEvidence).toContainEqual({
      status: 'UNNOTICED',
    }),
  );
  await deleted.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  await deleted.call('deleteSession', 'SessionInput', {}, 'sessions');
}

/** In a project of its own. Returns the user's clone. */
async function useForge({ countersign, model }, hosted) {
  const project = await ForgeProject.add(countersign, hosted);
  const { session } = await project.proposed();
  await session.call('cancelLanding');
  await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  await until(session, ({ pullRequest }) => pullRequest.state === 'CLOSED');

  model.queue('developer', ['Nothing needs to change.']);
  const issue = await hosted.openIssue('reviewer', 'Look it over', 'Is all well?');
  const { run } = await countersign.graphql(
    `mutation ($input: StartRunInput!) { run: startRunFromIssue(input: $input, issue: "${issue}") { id } }`,
    { input: { projectId: project.id, goal: '', mode: 'AGENT', agent: 'developer' } },
  );
  await new RunDriver(countersign, run.id).ended();
  return project.clone;
}

async function leaveOpen({ countersign, call }, session: Session) {
  await session.replace('line 7\n', 'broken\n');
  await session.validate();
  await call('requestAction', { sessionId: session.id, name: 'screenshot', arguments: { service: 'web' } });
  await eventually(async () => {
    // A person is asked only on a machine with no sandbox.
    const [request] = (await session.get('actionRequests { status questionId output }')).actionRequests;
    if (request.status === 'WAITING')
      await call('answerQuestion', { questionId: request.questionId, answer: 'allow' });
    expect(request).toMatchObject({ status: 'SUCCEEDED' });
  });
  await session.call('stopService', 'ServiceInput', { name: 'web' });
  await eventually(async () => (await countersign.graphql('{ jobs { id } }')).jobs.length === 0);
  await countersign.graphql('mutation { pauseEverything { since } }');
  await session.queue({ command: 'echo queued' });
}
