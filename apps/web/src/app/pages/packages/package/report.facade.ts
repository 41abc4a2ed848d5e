import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam } from '../../../data/url-state';
import { plural, shortHash } from '../../../ui/format';
import { toLastingEvidenceView } from '../../../widgets/evidence/evidence-view';
import { CHUNK_STATUS } from '../../../widgets/rows/package-status';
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
      commits: workPackage.chunks.map(({ key, status, attempts, definition, session }) => ({
        key,
        goal: definition.goal,
        status: CHUNK_STATUS[status],
        facts: status === 'DONE' ? plural(attempts, 'attempt') : CHUNK_STATUS[status].label,
        hash: session?.landedCommit && shortHash(session.landedCommit),
      })),
    };
  });

  /** Saves one file of the package's bundle. */
  readonly download = command(async (path: string) => {
    const { workPackage } = await this.client.request(PackageBundleDocument, { id: this.id() });
    const file = workPackage?.bundle.find((one) => one.path === path);
    if (!file) throw new Error(`The package has no ${path}. Reload the page.`);
    const href = URL.createObjectURL(new Blob([file.content]));
    Object.assign(document.createElement('a'), { href, download: path }).click();
    URL.revokeObjectURL(href);
  });
}
