import { inject, Injectable, signal } from '@angular/core';
import { Router } from '@angular/router';
import type { SessionStatus } from '@countersign/api';
import { ApiError } from '../../../data/api-error';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { Toasts } from '../../../ui/toasts';
import type { SessionView } from '../session-view';
import { SessionFacade } from '../session.facade';
import type { ActionName } from './session-action';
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
  RequestChangesDocument,
  RunRequiredChecksDocument,
  TakeCheckpointDocument,
} from './session-actions.generated';

export interface ReviewRequest {
  name: 'approveAndLand' | 'requestChanges' | 'reject';
  /** As it was at the click. A live update behind the dialog must not change what the review covers. */
  session: SessionView;
}

type DialogRequest = ReviewRequest | { name: 'finalize'; session: SessionView };
type DirectAction = Exclude<
  ActionName,
  'requestChanges' | 'reject' | 'finalize' | 'showDiff' | 'showValidations'
>;

const STALE_REVIEW =
  'The session changed after you saw it, so your review was not recorded. Look at what is new, then decide again.';

@Injectable()
export class SessionActionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly toasts = inject(Toasts);
  private readonly page = inject(SessionFacade).state;
  private readonly request = signal<DialogRequest | undefined>(undefined);

  readonly dialog = this.request.asReadonly();

  readonly perform = command((name: DirectAction, session: SessionView) =>
    this.settle(this.send(name, session)),
  );
  readonly review = command((request: ReviewRequest, reason: string) =>
    this.settle(this.sendReview(request, reason.trim() || null)),
  );
  readonly finalize = command(async (sessionId: string, status: SessionStatus, summary: string) => {
    await this.client.request(FinalizeSessionDocument, {
      input: { sessionId, status, summary: summary.trim() || null },
    });
    this.toasts.show('Finalized the session');
  });

  /** Does it at once, or opens the dialog that asks for what it needs. With `confirm`, an approval always asks. */
  begin(name: ActionName, session: SessionView, { confirm = false } = {}): void {
    this.perform.clearError();
    if (name === 'showDiff' || name === 'showValidations') {
      void this.router.navigate(['/sessions', session.id, name === 'showDiff' ? 'diff' : 'validations']);
    } else if (name === 'requestChanges' || name === 'reject' || name === 'finalize') {
      this.request.set({ name, session });
    } else if (name === 'approveAndLand' && (confirm || session.gate?.waivable.length)) {
      this.request.set({ name, session });
    } else {
      void this.perform.run(name, session);
    }
  }

  closeDialog(): void {
    this.request.set(undefined);
    this.review.clearError();
    this.finalize.clearError();
  }

  /** Stays pending until the page shows the result, so that a button never offers a step that is done. */
  private async settle(confirmation: Promise<string>): Promise<void> {
    this.toasts.show(await confirmation.finally(() => this.page.refetch()));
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
      case 'mergeTarget':
        await this.client.request(MergeTargetDocument, variables);
        return `Merged ${session.targetBranch} into the workspace`;
      case 'acceptConflicts':
        await this.client.request(AcceptConflictsDocument, variables);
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
    const { id: sessionId, tree, baseCommit, commitMessage } = session;
    const input = { sessionId, tree, baseCommit, commitMessage, reason };
    switch (name) {
      case 'approveAndLand': {
        const waive = [...new Set(session.gate?.waivable.map(({ code }) => code))];
        await this.client.request(ApproveSessionDocument, { input: { ...input, waive } }).catch(explainStale);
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
