import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import type { ImportMemoryFileInput, MemoryFileFormat } from '@countersign/api';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toPaging } from '../../data/paging';
import { queryParam } from '../../data/url-state';
import { downloadContent } from '../../ui/download';
import { plural } from '../../ui/format';
import { Toasts } from '../../ui/toasts';
import { MemoryActionsFacade } from '../../widgets/memory/memory-actions.facade';
import { SCOPE_LABELS, SCOPES, toMemoryView, UNCONFIRMED_SOURCES } from '../../widgets/memory/memory-view';
import {
  ImportMemoryFileDocument,
  MemoryFileDocument,
  MemoryListDocument,
  MemorySearchDocument,
} from '../../widgets/memory/memory.generated';

const HITS_SHOWN = 50;
const EXTENSIONS: Record<MemoryFileFormat, string> = { JSON: 'json', JSONL: 'jsonl', MARKDOWN: 'md' };
const UNCONFIRMED = 'unconfirmed';

/** The URL holds the filter and the page. With words to search for it shows hits, and otherwise the newest. */
@Injectable()
export class MemoryFacade {
  private readonly actions = inject(MemoryActionsFacade);
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly router = inject(Router);
  private readonly after = queryParam('after');
  readonly project = queryParam('project');
  readonly show = queryParam('show');
  readonly search = queryParam('search');

  private readonly scopes = computed(() => SCOPES.filter((scope) => scope.toLowerCase() === this.show()));
  private readonly sources = computed(() => (this.show() === UNCONFIRMED ? UNCONFIRMED_SOURCES : []));
  private readonly selection = computed(() => ({
    projectId: this.project(),
    scopes: this.scopes(),
    sources: this.sources(),
  }));

  private readonly listQuery = liveQuery(
    MemoryListDocument,
    () =>
      this.search()
        ? undefined
        : { filter: this.selection(), projectId: this.project(), after: this.after() },
    () => [{ kind: 'memory' }],
    { keepPrevious: true },
  );
  private readonly searchQuery = liveQuery(
    MemorySearchDocument,
    () => {
      const [query, projectId] = [this.search(), this.project()];
      if (query === undefined) return undefined;
      return {
        input: { ...this.selection(), query, unfinished: true, everywhere: !projectId, limit: HITS_SHOWN },
        projectId,
      };
    },
    () => [{ kind: 'memory' }],
    { keepPrevious: true },
  );

  readonly state = computed<LoadState>(() => (this.search() ? this.searchQuery : this.listQuery));
  readonly memories = computed(() => {
    const memories = this.search()
      ? this.searchQuery.data()?.searchMemories.map(({ memory }) => memory)
      : this.listQuery.data()?.memories.nodes;
    return memories?.map((memory) => toMemoryView(memory, this.actions.nameOf(memory.projectId)));
  });
  readonly paging = computed(() =>
    toPaging(this.after(), this.search() ? undefined : this.listQuery.data()?.memories.pageInfo),
  );
  readonly filtered = computed(() =>
    [this.project(), this.show(), this.search(), this.after()].some(Boolean),
  );
  readonly projectChoices = computed(() =>
    this.actions.projects().map(({ id, name }) => ({ value: id, label: name })),
  );
  readonly showChoices = [
    { value: UNCONFIRMED, label: 'Unconfirmed' },
    ...SCOPES.map((scope) => ({ value: scope.toLowerCase(), label: `${SCOPE_LABELS[scope]} scope` })),
  ];

  /** All that the project and the other filter select, whatever is being searched for. */
  readonly export = command(async (format: MemoryFileFormat) => {
    const { memoryFile } = await this.client.request(MemoryFileDocument, {
      filter: this.selection(),
      format,
    });
    downloadContent(memoryFile, `memories.${EXTENSIONS[format]}`);
  });

  async import(input: ImportMemoryFileInput): Promise<void> {
    const { added, known } = (await this.client.request(ImportMemoryFileDocument, { input }))
      .importMemoryFile;
    const repeated = known > 0 ? ` ${plural(known, 'row')} repeated a known fact.` : '';
    this.toasts.show(`Imported ${plural(added, 'new fact')}.${repeated}`);
  }

  filterBy(name: 'project' | 'show' | 'search', value: string): void {
    void this.router.navigate([], {
      queryParams: { [name]: value || null, after: null },
      queryParamsHandling: 'merge',
      replaceUrl: name === 'search',
    });
  }
}
