import { computed, DOCUMENT, inject, Injectable } from '@angular/core';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam } from '../../../data/url-state';
import { toPreviewView } from './preview-view';
import { SessionPreviewDocument } from './preview.generated';

@Injectable()
export class PreviewFacade {
  private readonly signedInAt = inject(DOCUMENT).location.hostname;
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
}
