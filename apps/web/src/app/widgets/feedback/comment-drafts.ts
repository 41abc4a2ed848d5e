import { inject, Injectable } from '@angular/core';
import { draft, Drafts } from '../../data/drafts';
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
}

/** Holds what is being typed apart from the rows that show it, which come and go with updates and scrolling. */
@Injectable({ providedIn: 'root' })
export class CommentDrafts {
  private readonly client = inject(GraphqlClient);
  private readonly texts = inject(Drafts);
  private readonly drafts = draft<readonly Draft[]>(() => 'comments', []);
  private readonly openers = new Map<string, Element | null>();

  /** The draft that was last opened or typed in. */
  activeKey: string | undefined;

  find(key: string): Draft | undefined {
    return this.drafts().find(({ comment }) => comment.key === key);
  }

  unsaved(sessionId: string): CommentView[] {
    return this.drafts().flatMap(({ comment, range }) => (range?.sessionId === sessionId ? [comment] : []));
  }

  hasText(sessionId: string): boolean {
    return this.drafts().some((one) => one.range?.sessionId === sessionId && this.textOf(one).trim() !== '');
  }

  textOf({ comment }: Draft): string {
    return (this.texts.get(`comment.${comment.key}`) as string | undefined) ?? comment.saved?.body ?? '';
  }

  type({ comment }: Draft, text: string | undefined): void {
    this.texts.set(`comment.${comment.key}`, text);
  }

  openerOf({ comment }: Draft): Element | null | undefined {
    return this.openers.get(comment.key);
  }

  begin(range: DiffRange, place: Omit<CommentView, 'key' | 'isPlaced'>): void {
    this.drafts.update((drafts) => drafts.filter((one) => this.textOf(one) !== ''));
    this.open({ ...place, key: `draft-${Date.now()}-${this.openers.size}`, isPlaced: true }, range);
  }

  open(comment: CommentView, range?: DiffRange): void {
    this.activeKey = comment.key;
    this.openers.set(comment.key, document.activeElement);
    this.drafts.update((drafts) => [...drafts, { comment, range }]);
  }

  close(draft: Draft): void {
    this.drafts.update((drafts) => drafts.filter(({ comment }) => comment.key !== draft.comment.key));
    this.type(draft, undefined);
    const opener = this.openerOf(draft);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  async save(draft: Draft): Promise<void> {
    const { key: commentId, path, side, line, saved } = draft.comment;
    const body = this.textOf(draft);
    await (draft.range
      ? this.client.request(AddCommentDocument, { input: { ...draft.range, path, side, line, body } })
      : this.client.request(EditCommentDocument, { input: { commentId, body, replaces: saved?.body } }));
    this.close(draft);
  }

  async delete({ key: id }: CommentView): Promise<void> {
    await this.client.request(DeleteCommentDocument, { id });
  }
}
