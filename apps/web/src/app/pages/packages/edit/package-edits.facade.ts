import { computed, inject, Injectable, signal } from '@angular/core';
import { Router } from '@angular/router';
import { ApiError, toApiError } from '../../../data/api-error';
import { command } from '../../../data/command';
import { draft } from '../../../data/drafts';
import { FieldEdit, isSame } from '../../../data/field-edit';
import { GraphqlClient } from '../../../data/graphql-client';
import { pathParam } from '../../../data/url-state';
import { Toasts } from '../../../ui/toasts';
import { settingsOf, withoutChunk, type ChunkSource, type Definition, type Settings } from './definition';
import { AddChunkDocument, EditPackageDocument, PackageSourceDocument } from './edit.generated';

interface EditRequest {
  kind: 'settings' | 'text' | 'chunk' | 'emergency' | 'removal';
  /** The chunk to change or remove. Without one, a chunk is added. */
  key?: string;
}

interface Source {
  version: number;
  text: string;
  definition: Definition;
  checkNames: string[];
}

/** The package as it was when the dialog opened, so that no live update reaches the fields. */
export type Edit = EditRequest & Source;

@Injectable()
export class PackageEditsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly toasts = inject(Toasts);
  private readonly id = pathParam('packageId');
  private readonly current = signal<Edit | undefined>(undefined);

  readonly edit = this.current.asReadonly();
  /** The YAML as it is being typed, with the version that it began from. */
  readonly typed = draft<Pick<Source, 'text' | 'version'> | undefined>(
    () => `package.${this.id()}`,
    undefined,
  );

  private readonly fields = computed(() => {
    const edit = this.edit();
    const chunk = edit?.definition.chunks.find(({ key }) => key === edit.key);
    return {
      settings: edit && new FieldEdit(settingsOf(edit.definition)),
      chunk: chunk && new FieldEdit(chunk),
    };
  });

  readonly begin = command(async (request: EditRequest) =>
    this.current.set({ ...request, ...(await this.source()) }),
  );

  end(): void {
    this.current.set(undefined);
  }

  async saveTyped(): Promise<void> {
    const typed = this.typed();
    if (!typed) return;
    try {
      await this.save(typed.text, typed.version);
    } catch (error) {
      // The dialog then shows the newer text.
      if (toApiError(error).code === 'STALE') await this.begin.run({ kind: 'text' });
      throw error;
    }
    this.typed.set(undefined);
  }

  saveSettings(settings: Settings): Promise<void> {
    return this.change((latest) => ({
      ...latest,
      ...this.fields().settings?.onto(settingsOf(latest), settings),
    }));
  }

  saveChunk(mine: ChunkSource): Promise<void> {
    return this.change((latest) => {
      const present = latest.chunks.find(({ key }) => key === mine.key);
      const chunk = present && this.fields().chunk?.onto(present, mine);
      if (!chunk)
        throw new ApiError('STALE', `Someone has removed the chunk ${mine.key}. Add it as a new one.`);
      return { ...latest, chunks: latest.chunks.map((other) => (other === present ? chunk : other)) };
    });
  }

  async removeChunk(key: string): Promise<void> {
    await this.change((latest) => {
      const [seen, present] = [this.edit()?.definition, latest].map((one) =>
        one?.chunks.find((chunk) => chunk.key === key),
      );
      if (isSame(seen, present)) return withoutChunk(latest, key);
      throw new ApiError(
        'STALE',
        `The chunk ${key} has changed since you were asked. Close this, and read it again.`,
      );
    });
    await this.router.navigate(['/packages', this.id()]);
  }

  async addChunk(chunk: ChunkSource, emergencyReason: string | null): Promise<void> {
    const input = { workPackageId: this.id(), text: JSON.stringify(chunk), emergencyReason };
    await this.client.request(AddChunkDocument, { input });
    this.toasts.show(`Added the chunk ${chunk.key}`);
  }

  /** On the latest definition, because a running package gains chunks while a dialog is open. */
  private async change(apply: (definition: Definition) => Definition): Promise<void> {
    const { definition, version } = await this.source();
    await this.save(JSON.stringify(apply(definition)), version);
  }

  private async save(text: string, version: number): Promise<void> {
    await this.client.request(EditPackageDocument, { input: { workPackageId: this.id(), text, version } });
    this.toasts.show('Saved the package');
  }

  private async source(): Promise<Source> {
    const { workPackage } = await this.client.request(PackageSourceDocument, { id: this.id() });
    if (!workPackage) throw new ApiError('NOT_FOUND', 'There is no such package. Check the link.');
    const { version, text, definition, project } = workPackage;
    return {
      version,
      text,
      definition: definition as Definition,
      checkNames: project.rules.checks.map(({ name }) => name),
    };
  }
}
