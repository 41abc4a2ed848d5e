import { parseDraft, renderDraft } from './draft';
import { coveredCriteria, requirementImpact } from './impact';
import { planValue, readPlan } from './plan';
import { chunk, DRAFT, FACTS } from './testing/samples';

const whole = chunk('all', [1, 2]);

it.each([
  ['no chunks', [], /chunks.*is empty/],
  ['a missing part', [{ ...whole, testImpact: undefined }], /testImpact/],
  ['a cycle', [chunk('a', 1, { dependsOn: 'b' }), chunk('b', 2, { dependsOn: 'a' })], /a.*b.*a/],
  ['an unknown check', [{ ...whole, checks: ['lint'] }], /"lint"/],
  ['a criterion left out', [chunk('a', [1])], /No chunk covers criterion 2/],
  ['a chunk that serves no criterion', [whole, chunk('extra', [3])], /"extra" needs covers/],
])('refuses a plan with %s', (_, chunks, fault) => {
  expect(() => readPlan(JSON.parse(JSON.stringify({ chunks })), DRAFT, FACTS)).toThrow(fault);
});

it('needs no chunk for a criterion that has landed', () => {
  const { coverage } = readPlan({ chunks: [chunk('a', ['2'])] }, DRAFT, {
    ...FACTS,
    landed: ['It has a header'],
  });
  expect(coverage).toEqual([{ key: 'a', criteria: ['It quotes commas'] }]);
});

it("takes no policy from the planner, and carries the requirement's open questions", () => {
  const reply = { chunks: [whole], policies: { assertiveSolving: true }, openQuestions: ['Where?'] };
  expect(readPlan(reply, { ...DRAFT, openQuestions: ['When?'] }, FACTS).definition).toMatchObject({
    policies: { assertiveSolving: false },
    openQuestions: ['Where?', 'When?'],
  });
});

it('reads back the plan and the draft that it shows', () => {
  const plan = readPlan({ chunks: [whole] }, DRAFT, FACTS);
  expect(readPlan(planValue(plan, DRAFT), DRAFT, FACTS)).toEqual(plan);
  expect(parseDraft(renderDraft(DRAFT))).toEqual(DRAFT);
});

it('names the chunks that an amendment affects, also one that a person added', () => {
  const plan = readPlan({ chunks: [chunk('a', 1), chunk('b', 2)] }, DRAFT, FACTS);
  const added = { ...plan.definition.chunks[0], key: 'c', acceptance: ['It has a header'] };
  const chunks = [...plan.definition.chunks, added].map((definition) => ({
    workPackageId: 'package',
    key: definition.key,
    status: 'BACKLOG' as const,
    criteria: coveredCriteria(definition, [], plan.coverage, [DRAFT]),
  }));
  expect(
    requirementImpact({ ...DRAFT, acceptance: ['It quotes commas', 'It has no header'] }, chunks),
  ).toMatchObject({
    affectedChunks: [{ key: 'a' }, { key: 'c' }],
    uncoveredCriteria: ['It has no header'],
  });
});
