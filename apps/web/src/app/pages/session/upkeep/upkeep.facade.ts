import { inject, Injectable, signal } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { Toasts } from '../../../ui/toasts';
import type { SessionView } from '../session-view';
import { DeleteSessionDocument, RepairSessionDocument, SetSessionTargetDocument } from './upkeep.generated';

@Injectable()
export class UpkeepFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);

  /** The open dialog, with the session as it was at the click. */
  readonly dialog = signal<{ name: 'target' | 'delete'; session: SessionView } | undefined>(undefined);

  readonly repair = command(async (sessionId: string) => {
    const { repairSession } = await this.client.request(RepairSessionDocument, { input: { sessionId } });
    this.toasts.show(repairSession.message);
  });

  async setTarget(shown: SessionView, targetBranch: string): Promise<void> {
    const { setSessionTarget } = await this.client.request(SetSessionTargetDocument, {
      input: { sessionId: shown.id, targetBranch, replaces: shown.targetBranch },
    });
    this.toasts.show(`It now lands on ${setSessionTarget.targetBranch}`);
  }

  async delete(sessionId: string): Promise<void> {
    const { deleteSession } = await this.client.request(DeleteSessionDocument, { input: { sessionId } });
    // The page may drop the dialog before that can close itself.
    this.dialog.set(undefined);
    this.toasts.show(['Deleted the session.', ...deleteSession.remains].join(' '));
  }
}
