import { inject, Injectable, signal, type WritableSignal } from '@angular/core';
import { GraphqlClient } from '../../data/graphql-client';
import type { CommentView } from './comment-view';
import { AddCommentDocument, DeleteCommentDocument, EditCommentDocument } from './feedback.generated';

/** Names a diff for good, so that a comment is saved on the line that its author saw. */
interface DiffRange {
  sessionId: string;
  from: string | null;
  to: string | null;
  withoutMerges: boolean;
}

export interface Draft {
  comment: CommentView;
  /** Absent when a saved comment is being edited. */
  range?: DiffRange;
  text: WritableSignal<string>;
  opener: Element | null;
}

/** Holds what is being typed apart from the rows that show it, which come and go with updates and scrolling. */
@Injectable({ providedIn: 'root' })
export class CommentDrafts {
  private readonly client = inject(GraphqlClient);
  private readonly drafts = signal<readonly Draft[]>([]);
  private nextKey = 0;

  /** The draft that was last opened or typed in. */
  activeKey: string | undefined;

  find(key: string): Draft | undefined {
    return this.drafts().find(({ comment }) => comment.key === key);
  }

  unsaved(sessionId: string): CommentView[] {
    return this.drafts().flatMap(({ comment, range }) => (range?.sessionId === sessionId ? [comment] : []));
  }

  begin(range: DiffRange, place: Omit<CommentView, 'key' | 'isPlaced'>): void {
    this.drafts.update((drafts) => drafts.filter(({ text }) => text() !== ''));
    this.open({ ...place, key: `draft-${this.nextKey++}`, isPlaced: true }, range);
  }

  open(comment: CommentView, range?: DiffRange): void {
    const draft = { comment, range, text: signal(comment.saved?.body ?? ''), opener: document.activeElement };
    this.activeKey = comment.key;
    this.drafts.update((drafts) => [...drafts, draft]);
  }

  close(draft: Draft): void {
    this.drafts.update((drafts) => drafts.filter((other) => other !== draft));
    if (draft.opener instanceof HTMLElement) draft.opener.focus({ preventScroll: true });
  }

  async save(draft: Draft): Promise<void> {
    const { key: commentId, path, side, line } = draft.comment;
    const body = draft.text();
    await (draft.range
      ? this.client.request(AddCommentDocument, { input: { ...draft.range, path, side, line, body } })
      : this.client.request(EditCommentDocument, { input: { commentId, body } }));
    this.close(draft);
  }

  async delete({ key: id }: CommentView): Promise<void> {
    await this.client.request(DeleteCommentDocument, { id });
  }
}
