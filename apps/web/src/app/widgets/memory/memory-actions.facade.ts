import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery } from '../../data/live-query';
import { Toasts } from '../../ui/toasts';
import type { MemoryForm } from './memory-view';
import {
  CorrectMemoryDocument,
  ForgetMemoryDocument,
  MemoryProjectsDocument,
  PromoteMemoryDocument,
  RememberDocument,
} from './memory.generated';

/** What a person can do to a memory, wherever it is shown. */
@Injectable()
export class MemoryActionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly projectsQuery = liveQuery(
    MemoryProjectsDocument,
    () => ({}),
    () => [{ kind: 'project' }],
  );

  readonly projects = computed(() => this.projectsQuery.data()?.projects ?? []);

  readonly save = command(
    async (memoryId: string | undefined, { expiry, projectId, ...form }: MemoryForm) => {
      const input = {
        ...form,
        projectId: projectId || null,
        validUntil: expiry ? new Date(expiry).toISOString() : null,
      };
      if (memoryId === undefined) await this.client.request(RememberDocument, { input });
      else await this.client.request(CorrectMemoryDocument, { input: { ...input, memoryId } });
      this.toasts.show(memoryId === undefined ? 'Remembered' : 'Corrected');
    },
  );

  readonly promote = command(async (memoryId: string) => {
    await this.client.request(PromoteMemoryDocument, { input: { memoryId } });
    this.toasts.show('Promoted');
  });

  readonly forget = command(async (memoryId: string) => {
    const { forgetMemory } = await this.client.request(ForgetMemoryDocument, { input: { memoryId } });
    this.toasts.show(
      forgetMemory.revived.length > 0 ? 'Forgotten. What it superseded is live again.' : 'Forgotten',
    );
  });

  nameOf(projectId: string | null): string | undefined {
    return this.projects().find(({ id }) => id === projectId)?.name;
  }
}
