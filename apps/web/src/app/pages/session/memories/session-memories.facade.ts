import { computed, Injectable } from '@angular/core';
import type { MemoryUse } from '@countersign/api';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam } from '../../../data/url-state';
import { type MemoryView, toMemoryView } from '../../../widgets/memory/memory-view';
import { SessionMemoriesDocument } from '../../../widgets/memory/memory.generated';

@Injectable()
export class SessionMemoriesFacade {
  private readonly sessionId = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionMemoriesDocument,
    () => ({ id: this.sessionId() }),
    ({ id }) => [{ kind: 'session', id }, { kind: 'memory' }],
  );

  readonly state: LoadState = this.query;
  readonly memories = computed(() => {
    const uses = this.query.data()?.session?.memories;
    if (!uses) return undefined;
    const viewsOf = (wanted: MemoryUse): MemoryView[] =>
      uses
        .filter(({ kind }) => kind === wanted)
        .map(({ memory, roles, correctedAt }) => {
          const view = { ...toMemoryView(memory), correctedAt };
          return roles.length > 0
            ? { ...view, facts: [`For the ${roles.join(' and ')}`, ...view.facts] }
            : view;
        });
    return { captured: viewsOf('CAPTURED'), given: viewsOf('GIVEN') };
  });
}
