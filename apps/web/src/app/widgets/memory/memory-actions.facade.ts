import { computed, inject, Injectable } from '@angular/core';
import type { RememberInput } from '@countersign/api';
import { ApiError } from '../../data/api-error';
import { command } from '../../data/command';
import type { FieldEdit } from '../../data/field-edit';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery } from '../../data/live-query';
import { Toasts } from '../../ui/toasts';
import { toMemoryForm, type MemoryForm, type MemoryView } from './memory-view';
import {
  CorrectMemoryDocument,
  ForgetMemoryDocument,
  LatestMemoryDocument,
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

  readonly promote = command(async ({ id: memoryId, version }: MemoryView) => {
    await this.client.request(PromoteMemoryDocument, { input: { memoryId, version } });
    this.toasts.show('Promoted');
  });

  readonly forget = command(async ({ id: memoryId, version }: MemoryView) => {
    const { forgetMemory } = await this.client.request(ForgetMemoryDocument, {
      input: { memoryId, version },
    });
    this.toasts.show(
      forgetMemory.revived.length > 0 ? 'Forgotten. What it superseded is live again.' : 'Forgotten',
    );
  });

  /** A fact that is known already keeps what the form leaves empty. */
  async add(form: MemoryForm): Promise<void> {
    await this.client.request(RememberDocument, { input: toInput(form) });
    this.toasts.show('Remembered');
  }

  async correct(memoryId: string, edit: FieldEdit<MemoryForm>, form: MemoryForm): Promise<void> {
    const { memory } = await this.client.request(LatestMemoryDocument, { id: memoryId });
    if (!memory) throw new ApiError('NOT_FOUND', 'This memory has been forgotten meanwhile. Add it anew.');
    const input = { ...toInput(edit.onto(toMemoryForm(memory), form)), memoryId, version: memory.version };
    await this.client.request(CorrectMemoryDocument, { input });
    this.toasts.show('Corrected');
  }

  nameOf(projectId: string | null): string | undefined {
    return this.projects().find(({ id }) => id === projectId)?.name;
  }
}

function toInput({ expiry, projectId, ...form }: MemoryForm): RememberInput {
  return {
    ...form,
    projectId: projectId || null,
    validUntil: expiry ? new Date(expiry).toISOString() : null,
  };
}
