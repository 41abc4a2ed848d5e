import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam } from '../../../data/url-state';
import { downloadContent } from '../../../ui/download';
import { plural, shortHash } from '../../../ui/format';
import { toLastingEvidenceView } from '../../../widgets/evidence/evidence-view';
import { chunkStatus } from '../../../widgets/rows/package-status';
import { toSummaryLists } from '../summary-view';
import { PackageBundleDocument, PackageReportDocument } from './package.generated';

@Injectable()
export class ReportFacade {
  private readonly client = inject(GraphqlClient);
  private readonly id = pathParam('packageId');
  private readonly query = liveQuery(
    PackageReportDocument,
    () => ({ id: this.id() }),
    ({ id }) => [{ kind: 'package', id }, { kind: 'session' }, { kind: 'debt' }],
  );

  readonly state: LoadState = this.query;
  readonly report = computed(() => {
    const workPackage = this.query.data()?.workPackage;
    if (!workPackage) return undefined;
    return {
      summary: toSummaryLists(workPackage.summary),
      evidence: workPackage.reviewSession && toLastingEvidenceView(workPackage.reviewSession),
      commits: workPackage.chunks.map(({ key, status, outcome, attempts, definition, session }) => {
        const shown = chunkStatus(status, outcome.kind);
        const commit = outcome.kind === 'DELIVERED' ? session?.landedCommit : null;
        const label = outcome.kind === 'PENDING' ? shown.label : outcome.summary;
        return {
          key,
          goal: definition.goal,
          status: shown,
          facts: commit ? plural(attempts, 'attempt') : label,
          hash: commit && shortHash(commit),
        };
      }),
    };
  });

  /** Saves one file of the package's bundle. */
  readonly download = command(async (path: string) => {
    const { workPackage } = await this.client.request(PackageBundleDocument, { id: this.id() });
    const file = workPackage?.bundle.find((one) => one.path === path);
    if (!file) throw new Error(`The package has no ${path}. Reload the page.`);
    downloadContent(file.content, path);
  });
}
