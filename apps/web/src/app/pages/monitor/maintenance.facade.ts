import { computed, inject, Injectable, signal } from '@angular/core';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { formatBytes, plural } from '../../ui/format';
import { Toasts } from '../../ui/toasts';
import {
  AuditJournalDocument,
  CleanUpDocument,
  CleanUpPreviewDocument,
  type CleanUpPreviewQuery,
  CreateBackupDocument,
  DiskUseDocument,
} from './monitor.generated';

const LARGEST_SHOWN = 10;

@Injectable()
export class MaintenanceFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  /** Measuring walks every workspace, so it does not follow each change in a session. */
  private readonly query = liveQuery(
    DiskUseDocument,
    () => ({}),
    () => [{ kind: 'installation' }],
  );
  private readonly planned = signal<CleanUpPreviewQuery['cleanUpPreview'] | undefined>(undefined);
  private readonly verified = signal<{ summary: string; faults: readonly string[] } | undefined>(undefined);

  private readonly unsaved = signal<readonly string[]>([]);

  readonly state: LoadState = this.query;
  /** What the last backup could not hold. */
  readonly leftOut = this.unsaved.asReadonly();
  readonly audit = this.verified.asReadonly();
  readonly disk = computed(() => {
    const use = this.query.data()?.diskUse;
    if (!use) return undefined;
    const total = use.workspaces.reduce((sum, { bytes }) => sum + bytes, 0);
    return {
      summary: `${plural(use.workspaces.length, 'workspace')}: ${formatBytes(total)}. Prepared workspaces: ${formatBytes(use.preparedBytes)}. Check checkouts: ${formatBytes(use.checkoutBytes)}. Stores: ${formatBytes(use.storeBytes)}.`,
      largest: use.workspaces
        .slice(0, LARGEST_SHOWN)
        .map((each) => ({ ...each, size: formatBytes(each.bytes) })),
    };
  });
  readonly preview = computed(() => {
    const planned = this.planned();
    if (!planned) return undefined;
    return {
      freed: planned.freedBytes > 0 ? formatBytes(planned.freedBytes) : undefined,
      checkouts: planned.checkoutBytes > 0 ? formatBytes(planned.checkoutBytes) : undefined,
      workspaces: planned.workspaces.map((each) => ({
        ...each,
        size: formatBytes(each.bytes),
        ignored: each.ignored.join(', '),
      })),
    };
  });

  readonly previewCleanUp = command(async () => {
    this.planned.set((await this.client.request(CleanUpPreviewDocument, {})).cleanUpPreview);
  });

  readonly cleanUp = command(async () => {
    const keys = this.planned()?.keys ?? [];
    const { cleanUp } = await this.client.request(CleanUpDocument, { input: { keys } });
    this.planned.set(undefined);
    this.toasts.show(`Freed ${formatBytes(cleanUp.freedBytes)}.`);
  });

  readonly verifyJournal = command(async () => {
    const { chains, receipts, faults } = (await this.client.request(AuditJournalDocument, {})).verifyJournal;
    const found = faults.length === 0 ? 'The journal is intact' : `Found ${plural(faults.length, 'fault')}`;
    this.verified.set({
      summary: `${found}: ${plural(chains, 'chain')} and ${plural(receipts, 'receipt')} checked.`,
      faults,
    });
  });

  readonly backUp = command(async (path: string) => {
    const { createBackup } = await this.client.request(CreateBackupDocument, { input: { path } });
    this.unsaved.set(createBackup.leftOut);
    this.toasts.show(`Wrote ${createBackup.path} (${formatBytes(createBackup.bytes)}).`);
  });
}
