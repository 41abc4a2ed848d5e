import { stringify } from 'yaml';
import { z } from 'zod';
import { parseUserFile, parseUserValue } from '../config/user-file/parse-user-file';
import { bullets } from '../text/prompt-parts';

const NAME = 'The requirement';

const prose = z.string().trim().min(1, 'Fill it in.');

/** One item may stand in for a list of one. */
const list = z.union([z.array(prose), prose]).transform((value) => [...new Set([value].flat())]);
const filledList = list.refine((items) => items.length > 0, 'is empty. Give at least one item.');

export const draftSchema = z.object({
  title: prose.max(200).describe('What is wanted, in a line.'),
  goal: prose.describe('What it is for.'),
  users: filledList.describe('Who it is for.'),
  scope: filledList.describe('What is part of it.'),
  outOfScope: list.default([]).describe('What is not.'),
  acceptance: filledList.describe('Criteria by which it is done.'),
  validation: filledList.describe('How those are verified.'),
  openQuestions: list.default([]).describe('Undecided points.'),
});

export type RequirementDraft = z.output<typeof draftSchema>;

/** Reads YAML or JSON. */
export function parseDraft(text: string): RequirementDraft {
  return parseUserFile(NAME, text, draftSchema);
}

/** The same for parsed JSON: a form's fields, or Intake's reply. */
export function parseDraftValue(value: unknown): RequirementDraft {
  return parseUserValue(NAME, value, draftSchema);
}

/** YAML that `parseDraft` reads back. The keys are sorted because a stored draft has lost their order. */
export function renderDraft(draft: RequirementDraft): string {
  const entries = draftSchema.keyof().options.map((key) => [key, draft[key]] as const);
  return stringify(Object.fromEntries(entries), { lineWidth: 0, aliasDuplicateObjects: false });
}

/** For people and roles to read. A plan refers to the criteria by these numbers. */
export function describeDraft(draft: RequirementDraft): string {
  const parts = {
    Goal: draft.goal,
    Users: bullets(draft.users),
    Scope: bullets(draft.scope),
    'Out of scope': bullets(draft.outOfScope),
    'Acceptance criteria': draft.acceptance.map((text, index) => `${index + 1}. ${text}`).join('\n'),
    Validation: bullets(draft.validation),
    'Open questions': bullets(draft.openQuestions),
  };
  return Object.entries(parts)
    .flatMap(([heading, body]) => (body ? [`${heading}:\n${body}`] : []))
    .join('\n\n');
}
