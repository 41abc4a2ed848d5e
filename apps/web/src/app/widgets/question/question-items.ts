import { linkedSignal, type Signal, signal } from '@angular/core';
import type { QuestionView } from './question-view';

interface QuestionItem {
  question: QuestionView;
  closed: boolean;
}

export interface QuestionItems {
  readonly items: Signal<QuestionItem[]>;
  setInUse(questionId: string, inUse: boolean): void;
}

/** The open questions. One that has closed keeps its place while somebody is still using its card. */
export function questionItems(open: Signal<readonly QuestionView[]>): QuestionItems {
  const used = signal<ReadonlySet<string>>(new Set());
  return {
    items: linkedSignal<[readonly QuestionView[], ReadonlySet<string>], QuestionItem[]>({
      source: () => [open(), used()],
      computation: ([questions, inUse], previous) => keepInUse(questions, previous?.value ?? [], inUse),
    }),
    setInUse: (questionId, inUse) =>
      used.update((ids) => {
        if (ids.has(questionId) === inUse) return ids;
        return new Set(inUse ? [...ids, questionId] : [...ids].filter((id) => id !== questionId));
      }),
  };
}

function keepInUse(
  open: readonly QuestionView[],
  shown: readonly QuestionItem[],
  inUse: ReadonlySet<string>,
): QuestionItem[] {
  const items = open.map((question) => ({ question, closed: false }));
  shown.forEach(({ question }, index) => {
    if (inUse.has(question.id) && !open.some(({ id }) => id === question.id))
      items.splice(index, 0, { question, closed: true });
  });
  return items;
}
