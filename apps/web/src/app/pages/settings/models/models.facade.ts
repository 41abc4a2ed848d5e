import { inject, Injectable, signal } from '@angular/core';
import type { AddAgentInput, AddModelInput, SetRoleInput } from '@countersign/api';
import { toApiError } from '../../../data/api-error';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { Toasts } from '../../../ui/toasts';
import {
  AddAgentDocument,
  AddInstalledAgentDocument,
  AddModelDocument,
  SetRoleDocument,
  TestConnectionDocument,
} from '../settings.generated';

type ConnectionTest = 'pending' | { ok: boolean; message: string };

@Injectable()
export class ModelsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly results = signal<ReadonlyMap<string, ConnectionTest>>(new Map());

  readonly tests = this.results.asReadonly();

  readonly addModel = command(async (input: AddModelInput) => {
    await this.client.request(AddModelDocument, { input });
    this.toasts.show(`Added ${input.name}`);
  });

  readonly addAgent = command(async (input: AddAgentInput) => {
    await this.client.request(AddAgentDocument, { input });
    this.toasts.show(`Added ${input.name}`);
  });

  readonly addInstalled = command(async (name: string) => {
    await this.client.request(AddInstalledAgentDocument, { name });
    this.toasts.show(`Added ${name}`);
  });

  readonly setRole = command(async (input: SetRoleInput) => {
    await this.client.request(SetRoleDocument, { input });
    this.toasts.show('Saved the role');
  });

  /** Several may be tested at once, and each keeps its result. */
  async test(name: string): Promise<void> {
    const note = (test: ConnectionTest): void => this.results.update((all) => new Map(all).set(name, test));
    note('pending');
    try {
      note((await this.client.request(TestConnectionDocument, { name })).testConnection);
    } catch (error) {
      note({ ok: false, message: toApiError(error).message });
    }
  }
}
