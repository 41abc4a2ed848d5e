import { inject, Injectable, signal } from '@angular/core';
import type { AddModelInput } from '@countersign/api';
import { ApiError, toApiError } from '../../../data/api-error';
import { command } from '../../../data/command';
import { isSame, type FieldEdit } from '../../../data/field-edit';
import { GraphqlClient } from '../../../data/graphql-client';
import { Confirmations } from '../../../ui/confirmations';
import { Toasts } from '../../../ui/toasts';
import { SettingsFacade } from '../settings.facade';
import {
  AddAgentDocument,
  AddInstalledAgentDocument,
  AddModelDocument,
  EditAgentDocument,
  EditModelDocument,
  RemoveAgentDocument,
  SetRoleDocument,
  TestConnectionDocument,
} from '../settings.generated';
import { splitCommand, type AgentForm, type AgentView, type ModelForm } from './model-view';

type ConnectionTest = 'pending' | { ok: boolean; message: string };

@Injectable()
export class ModelsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly confirmations = inject(Confirmations);
  private readonly settings = inject(SettingsFacade);
  private readonly results = signal<ReadonlyMap<string, ConnectionTest>>(new Map());

  readonly tests = this.results.asReadonly();

  readonly addInstalled = command(async (name: string) => {
    await this.client.request(AddInstalledAgentDocument, { name });
    this.toasts.show(`Added ${name}`);
  });

  readonly setRole = command(async (role: string, agent: string | null) => {
    const input = { role, agent, version: this.settings.file()?.version };
    await this.client.request(SetRoleDocument, { input }).finally(() => this.settings.state.refetch());
    this.toasts.show('Saved the role');
  });

  readonly remove = command(async (name: string) => {
    const input = { name, version: this.settings.file()?.version };
    const roles = this.settings.roles().flatMap(({ label, filledBy }) => (filledBy === name ? [label] : []));
    const isAgreed = await this.confirmations.ask({
      heading: 'Remove it from config.yml?',
      subject: name,
      consequence: `Its settings are deleted, and it fills ${roles.length > 0 ? `these roles no longer: ${roles.join(', ')}` : 'no role'}.`,
      confirmLabel: 'Remove',
    });
    if (!isAgreed) return;
    await this.client.request(RemoveAgentDocument, { input }).finally(() => this.settings.state.refetch());
    this.toasts.show(`Removed ${name}`);
  });

  /** Without an `edit`, it is added. */
  async saveModel(name: string, form: ModelForm, edit?: FieldEdit<ModelForm>): Promise<void> {
    const { version, entry } = await this.latest(name);
    if (!edit) {
      await this.client.request(AddModelDocument, { input: { ...fieldsOf(form), name, version } });
    } else {
      const present = entry?.model ?? gone(name);
      // Only what differs is sent: the rest may be a default, or hold a masked secret.
      const before: Record<string, unknown> = fieldsOf(present);
      const changes = Object.entries(fieldsOf(edit.onto(present, form))).filter(
        ([key, value]) => !isSame(value, before[key]),
      );
      await this.client.request(EditModelDocument, {
        input: { ...Object.fromEntries(changes), name, version },
      });
    }
    this.saved(name);
  }

  async saveAgent(name: string, form: AgentForm, edit?: FieldEdit<AgentForm>): Promise<void> {
    const { version, entry } = await this.latest(name);
    const { kind, command: line } = edit?.onto(entry?.agent ?? gone(name), form) ?? form;
    const input = { name, version, kind, command: splitCommand(line) };
    if (!edit) await this.client.request(AddAgentDocument, { input });
    else if (!isSame({ kind, command: line }, entry?.agent))
      await this.client.request(EditAgentDocument, { input });
    this.saved(name);
  }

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

  private async latest(name: string): Promise<{ version?: string; entry?: AgentView }> {
    await this.settings.state.refetch();
    return {
      version: this.settings.file()?.version,
      entry: this.settings.agents()?.find((one) => one.name === name),
    };
  }

  /** An earlier test says nothing of the new settings. */
  private saved(name: string): void {
    this.results.update((all) => new Map([...all].filter(([tested]) => tested !== name)));
    this.toasts.show(`Saved ${name}`);
  }
}

function fieldsOf(form: ModelForm): Omit<AddModelInput, 'name'> {
  const { provider, model, address, keyVariable, inputPrice: input, outputPrice: output } = form;
  return {
    provider,
    model: model.trim(),
    baseUrl: address.trim() || null,
    apiKeyEnv: keyVariable.trim() || null,
    price: input === null || output === null ? null : { input, output },
  };
}

function gone(name: string): never {
  throw new ApiError('STALE', `Someone has removed ${name}. Add it as a new one.`);
}
