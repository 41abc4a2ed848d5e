import { computed, DOCUMENT, inject, Injectable } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam } from '../../../data/url-state';
import { Confirmations } from '../../../ui/confirmations';
import { toPreviewView } from './preview-view';
import { CancelActionDocument, SessionPreviewDocument } from './preview.generated';

@Injectable()
export class PreviewFacade {
  private readonly signedInAt = inject(DOCUMENT).location.hostname;
  private readonly client = inject(GraphqlClient);
  private readonly confirmations = inject(Confirmations);
  private readonly sessionId = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionPreviewDocument,
    () => ({ id: this.sessionId(), signedInAt: this.signedInAt }),
    ({ id }) => [{ kind: 'session', id }],
  );

  readonly state: LoadState = this.query;
  readonly view = computed(() => {
    const session = this.query.data()?.session;
    return session ? toPreviewView(session) : undefined;
  });

  readonly stopAction = command(async ({ id: requestId, title }: { id: string; title: string }) => {
    const isAgreed = await this.confirmations.ask({
      heading: 'Stop this action?',
      subject: title,
      consequence: 'What it has done so far stays done. To run it after all, it must be requested again.',
      confirmLabel: 'Stop it',
    });
    if (isAgreed) await this.client.request(CancelActionDocument, { requestId });
  });
}
