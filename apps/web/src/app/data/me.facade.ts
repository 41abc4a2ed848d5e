import { computed, effect, inject, Injectable, untracked } from '@angular/core';
import type { PersonRole } from '@countersign/api';
import { liveQuery } from './live-query';
import { LiveSocket } from './live-socket';
import { MeDocument } from './me.generated';
import { PERSON_ROLES } from './person-roles';

@Injectable({ providedIn: 'root' })
export class MeFacade {
  private readonly query = liveQuery(
    MeDocument,
    () => ({}),
    () => [{ kind: 'person' }],
  );

  readonly me = computed(() => {
    const me = this.query.data()?.me;
    return me && { ...me, roleLabel: PERSON_ROLES[me.role].label };
  });

  constructor() {
    const { offline } = inject(LiveSocket);
    // The server closes the socket of someone who is signed out. Asking tells that from being offline.
    effect(() => {
      if (offline() && untracked(this.me)) void untracked(() => this.query.refetch());
    });
  }

  /** False until the role is known, so that nothing flickers. It is the server that refuses. */
  lacks(needed: PersonRole): boolean {
    const role = this.me()?.role;
    return role !== undefined && PERSON_ROLES[role].rank < PERSON_ROLES[needed].rank;
  }
}
