import { inject, Injectable, signal } from '@angular/core';
import { Router } from '@angular/router';
import { ApiError } from '../../../data/api-error';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { pathParam } from '../../../data/url-state';
import { Toasts } from '../../../ui/toasts';
import { type ChunkSource, type Definition, withoutChunk } from './definition';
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
  readonly begin = command(async (request: EditRequest) =>
    this.current.set({ ...request, ...(await this.source()) }),
  );

  end(): void {
    this.current.set(undefined);
  }

  async saveText(text: string, version: number): Promise<void> {
    await this.client.request(EditPackageDocument, { input: { workPackageId: this.id(), text, version } });
    this.toasts.show('Saved the package');
  }

  saveSettings(settings: Omit<Definition, 'chunks'>): Promise<void> {
    return this.change(({ chunks }) => ({ ...settings, chunks }));
  }

  saveChunk(chunk: ChunkSource): Promise<void> {
    return this.change((definition) => ({
      ...definition,
      chunks: definition.chunks.map((other) => (other.key === chunk.key ? chunk : other)),
    }));
  }

  async removeChunk(key: string): Promise<void> {
    await this.change((definition) => withoutChunk(definition, key));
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
    await this.saveText(JSON.stringify(apply(definition)), version);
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
