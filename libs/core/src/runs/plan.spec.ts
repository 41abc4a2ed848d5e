import { parsePlan, planAsJson } from './plan';
import { classifyPlannerReply } from './planner-reply';
import { riskOf, writesOf } from './step-profile';

const RULES = { maxSteps: 1000, reproduces: false };
const step = (id: string, more: object = {}): object => ({ id, tool: 'shell', ...more });
const parsed = (more: object) => parsePlan({ steps: [step('a', more)] }, RULES).steps[0];

describe('parsePlan', () => {
  it.each([
    [[], 'no steps'],
    [[step('a'), step('a')], 'More than one step has the id "a"'],
    [[step('build'), step('b', { dependsOn: ['biuld'] })], 'Did you mean "build"?'],
    [
      [step('a', { dependsOn: ['b'] }), step('b', { dependsOn: ['c'] }), step('c', { dependsOn: ['b'] })],
      'cycle: b → c → b.',
    ],
    [[step('a', { skill: 'x' })], 'either a "tool" or a "skill"'],
    [[step('a', { writes: ['../x'] })], 'stay inside'],
    [[step('a', { dependOn: [] })], 'dependsOn'],
    [[step('a', { timeout: 5 })], 'duration'],
  ])('refuses %j', (steps, message) => {
    expect(() => parsePlan({ steps }, RULES)).toThrow(message);
  });

  it('takes a chain as long as the limit, and no longer one', () => {
    const steps = Array.from({ length: 1001 }, (_, index) =>
      step(`s${index}`, { dependsOn: index ? [`s${index - 1}`] : [] }),
    );
    expect(parsePlan({ steps: steps.slice(0, -1) }, RULES).steps).toHaveLength(1000);
    expect(() => parsePlan({ steps }, RULES)).toThrow(expect.objectContaining({ code: 'LIMIT' }));
  });

  it('asks for a reproduction exactly when one is due', () => {
    const plan = { steps: [], reproduction: 'npm test' };
    expect(parsePlan(plan, { ...RULES, reproduces: true })).toEqual(plan);
    expect(() => parsePlan(plan, RULES)).toThrow('Only the first plan of a DEBUG run');
    expect(() => parsePlan({ steps: [step('a')] }, { ...RULES, reproduces: true })).toThrow(
      'no "reproduction"',
    );
  });

  it('reads back what it has written, with the input untouched', () => {
    const input = { content: ' a\u00A0b\r\n', Count: '1' };
    const plan = parsePlan({ steps: [step('a', { input, timeout: '1h 1s 5ms' })] }, RULES);
    expect(plan.steps[0]).toMatchObject({ input, timeout: 3_601_005 });
    expect(parsePlan(JSON.stringify(planAsJson(plan)), RULES)).toEqual(plan);
  });
});

describe('classifyPlannerReply', () => {
  it.each([
    [
      { clarification: 'Which?', steps: [] },
      { kind: 'CLARIFICATION', question: 'Which?' },
    ],
    [{ refer: 'Too big' }, { kind: 'REFERRAL', reason: 'Too big' }],
    [
      { clarification: '', refer: null, reproduction: '', steps: [] },
      { kind: 'PLAN', plan: { steps: [] } },
    ],
  ])('sorts %j', (json, expected) => {
    expect(classifyPlannerReply(json)).toEqual(expected);
  });
});

describe("a step's profile", () => {
  it.each([
    [{ tool: 'read_file' }, {}, 'LOW'],
    [{ description: 'rm -rf' }, { command: 'make' }, 'MEDIUM'],
    [{ description: 'Harmless' }, { command: 'make && rm -rf out' }, 'HIGH'],
    [{}, { command: 'git push origin' }, 'HIGH'],
    [{ tool: 'apply_changes' }, { paths: ['src/a.ts'] }, 'MEDIUM'],
    [{ tool: 'apply_changes' }, { paths: ['infra/main.tf'] }, 'HIGH'],
    [{ tool: 'apply_changes' }, { paths: ['countersign.yml'] }, 'HIGH'],
    [{ tool: 'apply_changes', input: { changes: [{ type: 'delete' }] } }, { paths: ['a'] }, 'HIGH'],
    [{ tool: 'tracker_close_issue' }, {}, 'HIGH'],
  ])('rates %j that does %j as %s', (more, effect, risk) => {
    expect(riskOf(parsed(more), { paths: [], command: null, ...effect }, ['infra/**']).risk).toBe(risk);
  });

  it.each([
    [{}, [], null],
    [{ writes: [] }, [], []],
    [{ tool: 'search' }, [], []],
    [{ tool: 'delegate', writes: [] }, [], null],
    [{ tool: 'apply_changes', writes: [] }, ['a.txt'], ['a.txt']],
    [{ tool: 'apply_changes' }, ['app/[id].ts'], null],
  ])('gives %j on %j the writes %j', (more, paths, writes) => {
    expect(writesOf(parsed(more), { paths, command: null })).toEqual(writes);
  });
});
