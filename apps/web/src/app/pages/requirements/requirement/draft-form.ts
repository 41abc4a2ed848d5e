import { toItems, toLines } from '../../../ui/lines';
import type { DraftFragment } from './requirement.generated';

export const DRAFT_LISTS = [
  { name: 'users', heading: 'Users', required: true },
  { name: 'scope', heading: 'Scope', required: true },
  { name: 'outOfScope', heading: 'Out of scope', required: false },
  { name: 'acceptance', heading: 'Acceptance criteria', required: true },
  { name: 'validation', heading: 'Validation', required: true },
  { name: 'openQuestions', heading: 'Open questions', required: false },
] as const;

type ListName = (typeof DRAFT_LISTS)[number]['name'];

/** A draft as it is typed: each list has one item a line. */
export type DraftForm = Record<keyof DraftFragment, string>;

export function toDraftForm(draft: DraftFragment | undefined): DraftForm {
  return {
    title: draft?.title ?? '',
    goal: draft?.goal ?? '',
    ...eachList((name) => toLines(draft?.[name] ?? [])),
  };
}

export function toDraft(form: DraftForm): DraftFragment {
  return { title: form.title, goal: form.goal, ...eachList((name) => toItems(form[name])) };
}

function eachList<T>(valueOf: (name: ListName) => T): Record<ListName, T> {
  return Object.fromEntries(DRAFT_LISTS.map(({ name }) => [name, valueOf(name)])) as Record<ListName, T>;
}
