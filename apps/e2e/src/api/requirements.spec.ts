import { eventually, startCountersign } from '../harness';
import { chunk, WorkPackage } from './testing/packages';
import { addProject, mutate } from './testing/sessions';

const DRAFT = {
  title: 'Export',
  goal: 'Export reports',
  users: ['Analysts'],
  scope: ['An export'],
  acceptance: ['It has a header', 'It quotes commas'],
  validation: ['Tests'],
};
const header = chunk('header', { covers: [1] });
const quoting = chunk('quoting', { covers: [2], dependsOn: ['header'] });
const reply = (value) => `echo '${JSON.stringify(value)}'`;

/** Each role decides by what its prompt holds, so a step that loses something never gets further. */
const ROLES = `prompt=$(cat)
has() { printf '%s' "$prompt" | grep -q "$1"; }
case $COUNTERSIGN_ROLE in
  planner) ${reply({ refer: 'It touches the data model.' })};;
  intake)
    if has Crash && ! has 'Go on'; then echo 'Out of credit' >&2; exit 1
    elif has 'Answered: Use CSV'; then ${reply({ ...DRAFT, scope: ['A CSV export'] })}
    else ${reply(DRAFT)}; fi;;
  requirements-review)
    if has '"key": "all"'; then ${reply({ verdict: 'BLOCKED', findings: ['One chunk is too big'] })}
    elif has 'A CSV export' && has 'Be strict'; then ${reply({ verdict: 'PASS' })}
    else ${reply({ verdict: 'BLOCKED', questions: ['Which format?'] })}; fi;;
  chunk-planner)
    if has 'too big\\|Keep both'; then ${reply({ chunks: [header, quoting] })}
    elif has 'No chunk covers criterion 2'; then ${reply({ chunks: [chunk('all', { covers: [1, 2] })] })}
    else ${reply({ chunks: [header] })}; fi;;
  developer) echo done > "$(printf '%s\\n' "$prompt" | sed -n 's/^## Goal of the chunk //p').txt"; echo Wrote it.;;
  qa) ${reply({ verdict: 'PASS', criteria: [{ criterion: 'It works', met: true, evidence: 'Read it' }] })};;
esac`;

const FIELDS = `id status source runId standing { command } questions { id text details requirement { id } }
  plans { version workPackage { id status requirement { id } } chunks { key criteria } }`;

let countersign;
let project;

beforeAll(async () => {
  countersign = await startCountersign({
    settings: { agents: { script: { command: ['sh', '-c', ROLES] } }, roles: { default: 'script' } },
  });
  project = await addProject(countersign, { '.countersign/roles/requirements-review.md': 'Be strict.' });
});
afterAll(() => countersign.stop());

async function read(type, id, fields) {
  return (await countersign.graphql(`query ($id: ID!) { ${type}(id: $id) { ${fields} } }`, { id }))[type];
}

function until(id, status) {
  return eventually(async () => {
    const requirement = await read('requirement', id, FIELDS);
    expect(requirement).toMatchObject({ status });
    return requirement;
  });
}

function answer({ questions: [{ id: questionId }] }, text) {
  return mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer: text });
}

function cli(args, input?) {
  return countersign.cli(['requirement', ...args], { cwd: project.repository.path, input });
}

it('takes an idea through a blocked review and a weak plan to a package, and then amends it', async () => {
  const { id } = (await cli(['add', 'Export things', '--json'])).json();
  const asking = await until(id, 'WAITING_FOR_ANSWERS');
  expect(asking.questions).toMatchObject([{ text: 'Which format?', requirement: { id } }]);
  const plan = (guidance?) =>
    mutate(countersign, 'planRequirement', 'PlanRequirementInput', { requirementId: id, guidance });
  await expect(plan()).rejects.toThrow('Only an approved version');

  await answer(asking, 'Use CSV');
  await until(id, 'WAITING_FOR_APPROVAL');
  const preview = await countersign.cli(['prompt', id]);
  expect(preview.stdout).toMatch(/Be strict[^]*A CSV export/);
  expect((await cli(['approve', id, '1'])).stderr).toContain('latest version is 2');
  expect((await cli(['approve', id, '2'])).stdout).toContain('Next: countersign package show');
  expect(await until(id, 'PLANNED')).toMatchObject({
    questions: [],
    plans: [
      {
        version: 2,
        workPackage: { status: 'DRAFT', requirement: { id } },
        chunks: [
          { key: 'header', criteria: ['It has a header'] },
          { key: 'quoting', criteria: ['It quotes commas'] },
        ],
      },
    ],
  });

  const text = (await cli(['amend', id])).stdout.replace('quotes commas', 'quotes line breaks');
  const amended = (await cli(['amend', id, '-'], text)).stdout;
  expect(amended).toContain(
    'The chunk quoting (backlog) covers a changed or dropped criterion: It quotes commas',
  );
  expect(amended).not.toContain('The chunk header');
  await expect(plan()).rejects.toThrow('Only an approved version');
  await answer(await until(id, 'WAITING_FOR_APPROVAL'), 'approve');
  await plan('Keep both');
  const { plans } = await until(id, 'PLANNED');
  expect(plans.map(({ version, workPackage }) => [version, workPackage.status])).toEqual([
    [2, 'CANCELLED'],
    [3, 'DRAFT'],
  ]);

  const workPackageId = plans[1].workPackage.id;
  await mutate(countersign, 'approveWorkPackage', 'WorkPackageInput', { workPackageId });
  await expect(plan()).rejects.toThrow('is under way');
  await eventually(async () => {
    const fields =
      'chunk(key: "header") { session { provenance { origins { kind title } verdicts { verdict } } } }';
    expect((await read('workPackage', workPackageId, fields)).chunk.session.provenance).toEqual({
      origins: [
        { kind: 'REQUIREMENT', title: 'Export (version 3)' },
        { kind: 'WORK_PACKAGE', title: 'Export' },
        { kind: 'CHUNK', title: 'header: Write header.txt' },
      ],
      verdicts: [{ verdict: 'PASS' }],
    });
  });

  const work = new WorkPackage(countersign, workPackageId, project.repository, project.id);
  await work.answer(/^Land/, 'approve');
  await work.until('COMPLETED');
  const standing = async () => (await read('requirement', id, 'standing { progress command }')).standing;
  expect(await standing()).toEqual({ progress: 'DELIVERED', command: null });
  project.repository.git('revert', '--no-edit', '-m', '1', 'main');
  expect(await standing()).toMatchObject({ progress: 'UNDONE' });
});

it('asks a person when a turn fails, and reviews their own draft', async () => {
  const { id } = await mutate(countersign, 'addRequirement', 'AddRequirementInput', {
    projectId: project.id,
    source: 'Crash',
  });
  const blocked = await until(id, 'BLOCKED');
  expect(blocked.questions[0].details).toContain('Out of credit');
  await answer(blocked, 'Go on');
  await until(id, 'WAITING_FOR_ANSWERS');

  const edit = (draft) =>
    mutate(countersign, 'editRequirement', 'ChangeRequirementInput', { requirementId: id, draft });
  await expect(edit({ ...DRAFT, acceptance: [] })).rejects.toThrow(/acceptance.*is empty/);
  await edit({ ...DRAFT, scope: ['A CSV export'] });
  const { questions } = await until(id, 'WAITING_FOR_APPROVAL');
  expect(questions).toMatchObject([{ text: expect.stringContaining('Approve version 2') }]);
  expect((await cli(['cancel', id, '--json'])).json()).toMatchObject({ status: 'CANCELLED', questions: [] });
  expect((await cli(['list', '--status', 'cancelled'])).stdout).toContain(id.slice(0, 8));
});

it('ends a referred run with a link to its requirement', async () => {
  const input = { projectId: project.id, goal: 'Add accounts' };
  const { id } = await mutate(countersign, 'startRun', 'StartRunInput', input);
  await eventually(async () => answer(await read('run', id, 'questions { id }'), 'refer'));

  const run = await read(
    'run',
    id,
    'status summary requirement { id shortId } session { provenance { origins { kind } } }',
  );
  expect(run).toMatchObject({ status: 'REFERRED', session: { provenance: { origins: [{ kind: 'RUN' }] } } });
  expect(run.summary).toContain(`countersign requirement show ${run.requirement.shortId}`);
  expect(await until(run.requirement.id, 'WAITING_FOR_ANSWERS')).toMatchObject({
    runId: id,
    source: expect.stringMatching(/^Add accounts[^]*data model/),
  });
});
