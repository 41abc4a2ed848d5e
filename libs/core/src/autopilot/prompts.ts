import { DIFF_PARTS_QUOTED } from '../feedback/diff-parts';
import { describeUnnoticed, type LineEvidence } from '../line-evidence';
import { describeResult, type CheckResult } from '../runs/check-feedback';
import { bullets, fenced, joined, section } from '../text/prompt-parts';
import type { Brief } from './chunk-state';
import type { ChunkDefinition, PackageSettings } from './definition';
import { RESERVED_MATTERS } from './matters';

/** Every prompt stands alone: a plain command remembers no earlier turn. */
export interface PromptFacts {
  settings: Pick<PackageSettings, 'title' | 'description' | 'policies'>;
  definition: ChunkDefinition;
  guidance: readonly string[];
  notes: string | null;
  results: readonly CheckResult[];
}

export interface QaFacts extends PromptFacts {
  diff: { files: string; parts: readonly string[] };
  flags: readonly string[];
  lines: readonly LineEvidence[];
  /** Why QA's last reply gave no verdict. */
  fault: string | null;
}

const TASKS: Record<Brief['kind'], string> = {
  DEVELOP: 'Implement this chunk.',
  FIX: 'Your earlier work on this chunk is in the present folder. Fix what is listed under "What to fix", and change nothing else.',
  RESEARCH:
    'You reported that a mechanism is missing. You have this one attempt to look for a feasible path within the scope. Implement it if you find one. Otherwise report the missing mechanism again, with what you tried.',
};

export function developerPrompt(facts: PromptFacts, { kind, feedback, advice }: Brief): string {
  const failed = facts.results.filter(({ status }) => status !== 'PASSED');
  const prerequisites = facts.settings.policies.assertiveSolving
    ? 'You may fix a small, local prerequisite that stands in your way. Name it in your notes.'
    : 'Do not fix a prerequisite outside this chunk. Report it as a missing mechanism.';
  return joined([
    TASKS[kind],
    ...chunkSections(facts),
    section(kind === 'RESEARCH' ? 'What you reported' : 'What to fix', feedback),
    section('Checks that did not pass', failed.map(describeResult).join('\n\n')),
    section('Your last notes', kind === 'FIX' ? facts.notes : null),
    section('Advice', advice),
    section('Limits', `${prerequisites}\nNever decide a matter of ${RESERVED_MATTERS}.`),
    section(
      'Your reply',
      'Write short notes in plain text: what you changed, and what you ran. Only if you cannot go on, begin a line with ' +
        '`DECISION NEEDED:` (a person must decide), `MISSING MECHANISM:` (something that you need does not exist) or ' +
        '`DISAGREE:` (a finding is wrong), and explain.',
    ),
  ]);
}

export function qaPrompt(facts: QaFacts): string {
  const allowance = facts.settings.policies.assertiveSolving
    ? 'The Developer was allowed to fix small, local prerequisites.'
    : null;
  return joined([
    'Review this chunk. The present folder holds the changed project.',
    ...chunkSections(facts),
    section('Policy', allowance),
    section(
      'Results of the checks, as Countersign ran them',
      facts.results.map(describeResult).join('\n\n') || 'None ran.',
    ),
    section('Flagged by Countersign', bullets(facts.flags)),
    section('Changed lines that no test notices', describeUnnoticed(facts.lines)),
    section("The Developer's notes, unverified", facts.notes && fenced(facts.notes)),
    ...diffSections(facts.diff),
    section('Your last reply gave no verdict', facts.fault),
    section(
      'Your reply',
      `Reply with one JSON object, with these keys:
- verdict: "PASS" or "BLOCKED". A PASS marks every acceptance criterion as met.
- classification, with BLOCKED: "fixable" (the Developer can mend it within the scope), "requires_decision" or "scope_change".
- findings: a list of sentences, each saying what is wrong and where.
- criteria: for each acceptance criterion an object with criterion (copied word for word), met (true or false) and evidence.
Optionally:
- testImpact: "missing" when the tests that the chunk calls for are not there.
- matters: a list of what a person must decide here. That is any open matter of ${RESERVED_MATTERS}.
- good: a list of sentences. bad (faults that remain) and ugly (shortcuts that will cost later): lists of objects with text and serious (true or false).`,
    ),
  ]);
}

export function synthesizerPrompt(prompt: string): string {
  return joined([
    'The Developer is about to get this prompt.',
    fenced(prompt),
    section(
      'Your reply',
      'Reply with one JSON object, with the keys decision ("pass", "improve" or "veto") and text (the guidance to add, or the reason for the veto).',
    ),
  ]);
}

function diffSections({ files, parts }: QaFacts['diff']): string[] {
  const rest = `The diff has ${parts.length} parts, and the first ${DIFF_PARTS_QUOTED} stand above. Unless the others follow below, read each with the tool read_diff. A PASS does not count while one is unread.`;
  return [
    section('Changed files', files),
    section('Diff', fenced(parts.slice(0, DIFF_PARTS_QUOTED).join(''))),
    section('The rest of the diff', parts.length > DIFF_PARTS_QUOTED ? rest : null),
  ];
}

function chunkSections({ settings, definition, guidance }: PromptFacts): string[] {
  return [
    section(`Work package: ${settings.title}`, settings.description),
    section(`Goal of the chunk ${definition.key}`, definition.goal),
    section('Acceptance criteria', bullets(definition.acceptance)),
    section('Out of scope', bullets(definition.outOfScope)),
    section('Test impact', definition.testImpact),
    section('Checks that must pass', bullets(definition.checks)),
    section('Likely files', bullets(definition.likelyFiles)),
    section('Expected generated files', bullets(definition.generatedFiles)),
    section('Decided by the operator', bullets(guidance)),
  ];
}
