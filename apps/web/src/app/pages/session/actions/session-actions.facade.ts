import { effect, inject, Injectable, signal } from '@angular/core';
import { Router } from '@angular/router';
import type { SessionStatus } from '@countersign/api';
import { ApiError } from '../../../data/api-error';
import { command } from '../../../data/command';
import { Drafts } from '../../../data/drafts';
import { GraphqlClient } from '../../../data/graphql-client';
import { pathParam } from '../../../data/url-state';
import { plural } from '../../../ui/format';
import { Toasts } from '../../../ui/toasts';
import { SeenDiffs } from '../../../widgets/diff/seen-diffs';
import { CommentDrafts } from '../../../widgets/feedback/comment-drafts';
import { RequestChangesDocument } from '../../../widgets/feedback/feedback.generated';
import { commitMessageKey, type SessionView } from '../session-view';
import { SessionFacade } from '../session.facade';
import { type ActionName, isLink, type LinkName, tabOf } from './session-action';
import {
  AcceptConflictsDocument,
  ApproveSessionDocument,
  CancelLandingDocument,
  ExportBranchDocument,
  FinalizeSessionDocument,
  HandOverDocument,
  LandSessionDocument,
  MergeTargetDocument,
  RejectSessionDocument,
  RunRequiredChecksDocument,
  TakeCheckpointDocument,
} from './session-actions.generated';

export interface ReviewRequest {
  name: 'approveAndLand' | 'requestChanges' | 'reject';
  /** As it was at the click. A live update behind the dialog must not change what the review covers. */
  session: SessionView;
}

type DialogRequest = ReviewRequest | { name: 'finalize'; session: SessionView };
type DirectAction = Exclude<ActionName, 'requestChanges' | 'reject' | 'finalize' | LinkName>;

const STALE_REVIEW =
  'The session changed after you saw it, so your review was not recorded. Look at what is new, then decide again.';

@Injectable()
export class SessionActionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly toasts = inject(Toasts);
  private readonly seen = inject(SeenDiffs);
  private readonly drafts = inject(Drafts);
  private readonly commentDrafts = inject(CommentDrafts);
  private readonly page = inject(SessionFacade);
  private readonly request = signal<DialogRequest | undefined>(undefined);

  readonly dialog = this.request.asReadonly();

  readonly perform = command((name: DirectAction, session: SessionView) =>
    this.settle(this.send(name, session)),
  );

  constructor() {
    const sessionId = pathParam('sessionId');
    // The page is used again for the next session.
    effect(() => {
      sessionId();
      this.perform.clearError();
    });
  }

  /** Does it at once, or opens the dialog that asks for what it needs. With `confirm`, an approval always asks. */
  begin(name: ActionName, session: SessionView, { confirm = false } = {}): void {
    this.perform.clearError();
    if (isLink(name)) void this.router.navigate(['/sessions', session.id, tabOf(name)]);
    else if (name === 'requestChanges' || name === 'reject' || name === 'finalize')
      this.request.set({ name, session });
    else if (name === 'approveAndLand') this.beginApproval(session, confirm);
    else void this.perform.run(name, session);
  }

  review(request: ReviewRequest, reason: string): Promise<void> {
    return this.settle(this.sendReview(request, reason.trim() || null));
  }

  async finalize(
    { id: sessionId, tree }: SessionView,
    status: SessionStatus,
    summary: string,
  ): Promise<void> {
    await this.client.request(FinalizeSessionDocument, {
      input: { sessionId, tree, status, summary: summary.trim() || null },
    });
    this.toasts.show('Finalized the session');
  }

  closeDialog(): void {
    this.request.set(undefined);
  }

  private beginApproval(shown: SessionView, confirm: boolean): void {
    if (this.seen.hasUnseen(shown.id, shown.tree)) {
      // Either the diff or the rest of the page is behind.
      void this.page.state.refetch();
      this.seen.showUnseen(shown.id);
      return;
    }
    const unsaved = [
      this.drafts.get(commitMessageKey(shown.id)) !== undefined &&
        'Your edit of the commit message is not saved.',
      this.commentDrafts.hasText(shown.id) && 'A line comment that you were writing is not saved.',
    ];
    const session = {
      ...shown,
      cautions: [...shown.cautions, ...unsaved.filter((caution) => caution !== false)],
    };
    const isPlain =
      session.cautions.length === 0 &&
      !session.gate?.waivable.length &&
      session.landingMessage === session.commitMessage;
    if (isPlain && !confirm) void this.perform.run('approveAndLand', session);
    else this.request.set({ name: 'approveAndLand', session });
  }

  /** Stays pending until the page shows the result, so that a button never offers a step that is done. */
  private async settle(confirmation: Promise<string>): Promise<void> {
    this.toasts.show(await confirmation.finally(() => this.page.state.refetch()));
  }

  private async send(name: DirectAction, session: SessionView): Promise<string> {
    const variables = { input: { sessionId: session.id } };
    switch (name) {
      case 'approveAndLand':
        return this.sendReview({ name, session }, null);
      case 'land':
        await this.client.request(LandSessionDocument, variables);
        return 'Queued the landing';
      case 'runChecks':
      case 'checkAgain':
        await this.client.request(RunRequiredChecksDocument, variables);
        return 'Queued the checks';
      case 'takeCheckpoint': {
        const { takeCheckpoint } = await this.client.request(TakeCheckpointDocument, variables);
        return `The workspace is saved as checkpoint ${takeCheckpoint.number}`;
      }
      case 'mergeTarget': {
        const { conflicts } = (await this.client.request(MergeTargetDocument, variables)).mergeTarget;
        if (conflicts.length === 0) return `The workspace has all that is on ${session.targetBranch}`;
        if (this.router.url.includes(session.id)) this.begin('showConflicts', session);
        return `The session conflicts with ${session.targetBranch} in ${plural(conflicts.length, 'file')}`;
      }
      case 'acceptConflicts':
        await this.client.request(AcceptConflictsDocument, { ...variables, tree: session.tree });
        return 'Accepted the conflicted files that have no markers';
      case 'handOverConflict':
      case 'handOverFailure':
      case 'handOverReview': {
        const input = { sessionId: session.id, blocker: session.gate?.handOvers[name] ?? '' };
        const { handOver } = await this.client.request(HandOverDocument, { input });
        return `Handed it to ${handOver.agent}`;
      }
      case 'cancelLanding':
        await this.client.request(CancelLandingDocument, variables);
        return 'Cancelled the landing';
      case 'exportBranch': {
        const { exportBranch } = await this.client.request(ExportBranchDocument, variables);
        return `Exported to ${exportBranch.branch ?? 'a branch'}`;
      }
    }
  }

  private async sendReview({ name, session }: ReviewRequest, reason: string | null): Promise<string> {
    const { id: sessionId, tree, baseCommit, commitMessage, targetBranch } = session;
    const input = { sessionId, tree, baseCommit, commitMessage, targetBranch, reason };
    switch (name) {
      case 'approveAndLand': {
        const waive = [...new Set(session.gate?.waivable.map(({ code }) => code))];
        const shownBlockers = session.gate?.waivable.map(({ message }) => message);
        const lastSeen = this.seen.lastSeen(sessionId);
        await this.client
          .request(ApproveSessionDocument, { input: { ...input, waive, shownBlockers } })
          .catch(async (error: unknown) => {
            await this.page.state.refetch();
            const now = this.page.session();
            if (lastSeen && now?.id === sessionId && now.tree !== tree)
              this.seen.showUnseen(sessionId, lastSeen);
            explainStale(error);
          });
        return this.send('land', session);
      }
      case 'requestChanges':
        await this.client.request(RequestChangesDocument, { input }).catch(explainStale);
        return session.review.agent ? `Sent the review to ${session.review.agent}` : 'Requested changes';
      case 'reject':
        await this.client.request(RejectSessionDocument, { input }).catch(explainStale);
        return 'Rejected the session';
    }
  }
}

function explainStale(error: unknown): never {
  throw error instanceof ApiError && error.code === 'STALE' ? new ApiError('STALE', STALE_REVIEW) : error;
}
