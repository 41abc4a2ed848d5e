import { computed, inject, Injectable, signal } from '@angular/core';
import type { SaveSettingsInput } from '@countersign/api';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { Toasts } from '../../../ui/toasts';
import { SettingsFacade } from '../settings.facade';
import { SaveSettingsDocument } from '../settings.generated';

@Injectable()
export class FileFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly settings = inject(SettingsFacade);
  /** It keeps the version on which it began, so saving cannot overwrite a change made since. */
  private readonly draft = signal<SaveSettingsInput | undefined>(undefined);

  readonly text = computed(() => (this.draft() ?? this.settings.file())?.text ?? '');
  readonly isEdited = computed(() => this.draft() !== undefined);

  readonly save = command(async () => {
    const input = this.draft();
    if (!input) return;
    const { saveSettings } = await this.client.request(SaveSettingsDocument, { input });
    await this.settings.state.refetch();
    this.draft.update((latest) => (latest && latest !== input ? { ...latest, ...saveSettings } : undefined));
    this.toasts.show('Saved config.yml');
  });

  edit(text: string): void {
    this.draft.update((draft) => ({ text, version: (draft ?? this.settings.file())?.version ?? '' }));
  }

  discard(): void {
    this.draft.set(undefined);
    this.save.clearError();
    void this.settings.state.refetch();
  }
}
