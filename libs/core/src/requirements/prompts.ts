import { CountersignError } from '../errors';
import { bullets, fenced, joined, section } from '../text/prompt-parts';
import { MOST_QUESTIONS } from './critique';
import { describeDraft, renderDraft, type RequirementDraft } from './draft';
import { planValue, type PlanFacts } from './plan';
import { latestVersion, type RequirementState, type RequirementStep } from './state';

const DRAFT_REPLY = `Reply with one JSON object that holds the whole draft, with these keys and no others:
- title: a few words.
- goal: what is wanted and why.
- users, scope, outOfScope: lists of sentences.
- acceptance: a list of criteria that can be observed. Keep word for word each one that still holds.
- validation: a list of the ways in which the result will be checked.
- openQuestions: a list of what is still undecided. Leave out what the person has answered.`;

const CRITIQUE_REPLY = `Reply with one JSON object, with these keys:
- verdict: "PASS" or "BLOCKED".
- findings: a list of sentences, each saying what its author must mend.
- questions, only with BLOCKED: a list of at most ${MOST_QUESTIONS} focused questions that only a person can answer.`;

const PLAN_REPLY = `Reply with one JSON object, with the keys chunks, stopAfter and openQuestions. Each chunk has:
- key: one short word. milestone: the name of its group. goal: one sentence.
- covers: the numbers of the requirement's acceptance criteria that it serves. Together the chunks cover them all.
- acceptance: a list of its own criteria, which QA can verify from this chunk alone.
- outOfScope: a list of what it must leave alone.
- testImpact: the tests that it adds or changes, or why it needs none.
- checks: a list of the names of the project's checks that validate it.
- likelyFiles, generatedFiles: lists of paths. dependsOn: a list of keys.
stopAfter lists the keys and milestones after which a person should look. openQuestions lists what is undecided.`;

/** Every turn starts a new conversation, so a prompt holds all that its role needs. STALE when the state has no such prompt. */
export function requirementPrompt(state: RequirementState, step: RequirementStep, facts: PlanFacts): string {
  const [body, reply] = partsOf(state, step, facts);
  const fault = (state.hold?.step ?? state.status) === step ? state.fault : null;
  return joined([
    ...body,
    section('What the person has said since, oldest first', guidanceOf(state)),
    section('Your last reply', fault && fenced(fault.reply)),
    section('Why it could not be used', fault?.problem ?? null),
    section('Your reply', reply),
  ]);
}

function partsOf(state: RequirementState, step: RequirementStep, facts: PlanFacts): [string[], string] {
  const latest = latestVersion(state);
  const source = section('The idea or document', fenced(state.source));
  const findings = section('What Requirements Review wants mended', bullets(state.findings));
  if (step === 'DRAFTING') {
    const present = section('The present draft', latest && fenced(renderDraft(latest.draft)));
    return [
      ['Draft a requirement for the project in the present folder.', source, present, findings],
      DRAFT_REPLY,
    ];
  }
  if (!latest) stale('The requirement has no draft yet. Try again once Intake has written one.');
  const { draft } = latest;
  if (step === 'REVIEWING') {
    const edited =
      state.versions.length > 1 ? 'Later edits and what the person said outrank the original idea.' : '';
    const task = 'Review this requirement for the project in the present folder.';
    return [[task, edited, source, requirementSection(draft)], CRITIQUE_REPLY];
  }
  if (latest.approvedBy === null)
    stale(`Version ${latest.number} is not approved, so it cannot be planned yet.`);
  const plan = state.plan && fenced(JSON.stringify(planValue(state.plan, draft), null, 2));
  const known = [
    requirementSection(draft),
    section('Criteria that have landed already, and need no chunk', bullets(facts.landed)),
    section("The project's checks", bullets(facts.checks) || 'It has none, so write `"checks": []`.'),
  ];
  if (step === 'PLANNING') {
    const task = 'Split this approved requirement into chunks.';
    return [[task, ...known, section('The last plan', plan), findings], PLAN_REPLY];
  }
  if (!plan) stale('The requirement has no plan yet. Try again once the Chunk Planner has written one.');
  const task =
    'Review this plan: the boundaries of its chunks, and its stops. Its form and its graph are sound.';
  return [[task, ...known, section('The plan', plan)], CRITIQUE_REPLY];
}

function requirementSection(draft: RequirementDraft): string {
  return section('The requirement', fenced(`${draft.title}\n\n${describeDraft(draft)}`));
}

function guidanceOf({ guidance }: RequirementState): string {
  return guidance
    .map(({ question, text }) => fenced(question === null ? text : `Asked: ${question}\nAnswered: ${text}`))
    .join('\n');
}

function stale(message: string): never {
  throw new CountersignError('STALE', message);
}
