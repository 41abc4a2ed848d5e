import { computed, inject, Injectable } from '@angular/core';
import type { SaveSettingsInput } from '@countersign/api';
import { command } from '../../../data/command';
import { draft } from '../../../data/drafts';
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
  private readonly draft = draft<SaveSettingsInput | undefined>(() => 'config', undefined);

  readonly text = computed(() => (this.draft() ?? this.settings.file())?.text ?? '');
  readonly isEdited = computed(() => this.draft() !== undefined);

  /** The file's text, when someone else has saved it since the edit began. */
  readonly newerText = computed(() => {
    const [edit, file] = [this.draft(), this.settings.file()];
    return edit && file && edit.version !== file.version && !this.save.pending()
      ? { text: file.text }
      : undefined;
  });

  readonly save = command(async () => {
    const input = this.draft();
    if (!input) return;
    // No one announces an edit of the file itself, so a refusal is the first news of one.
    const { saveSettings } = await this.client
      .request(SaveSettingsDocument, { input })
      .finally(() => this.settings.state.refetch());
    const text = this.text();
    this.draft.set(text === input.text ? undefined : { text, ...saveSettings });
    this.toasts.show('Saved config.yml');
  });

  replaceNewer(): void {
    this.draft.set({ text: this.text(), version: this.settings.file()?.version ?? '' });
    this.save.clearError();
  }

  edit(text: string): void {
    this.draft.set({ text, version: (this.draft() ?? this.settings.file())?.version ?? '' });
  }

  discard(): void {
    this.draft.set(undefined);
    this.save.clearError();
    void this.settings.state.refetch();
  }
}
