import { Component, computed, inject, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Download } from 'lucide';
import { Copyable } from '../../../ui/copyable';
import { ErrorMessage } from '../../../ui/error-message';
import { HeadedLists } from '../../../ui/headed-lists';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { NotLoaded } from '../../../ui/not-loaded';
import { StatusIcon } from '../../../ui/status-icon';
import { SessionDiff } from '../../../widgets/diff/session-diff';
import { EvidenceSummary } from '../../../widgets/evidence/evidence-summary';
import { QuestionList } from '../../../widgets/question/question-list';
import type { PackageView } from './package-view';
import { ReportFacade } from './report.facade';

const EXPORTS = [
  { path: 'report.md', label: 'Report' },
  { path: 'packet.yml', label: 'Packet' },
  { path: 'package.yml', label: 'Definition' },
];

/** The report, which becomes the final review once there is a session to land. */
@Component({
  selector: 'cs-package-report',
  imports: [
    Copyable,
    ErrorMessage,
    EvidenceSummary,
    HeadedLists,
    Icon,
    LoadStatus,
    NotLoaded,
    QuestionList,
    RouterLink,
    SessionDiff,
    StatusIcon,
  ],
  providers: [ReportFacade],
  templateUrl: './package-report.html',
  host: { class: 'stack' },
  styles: `
    :host {
      --gap: var(--space-4);
    }
    .card {
      --gap: var(--space-3);
    }
    li {
      display: flex;
      gap: var(--space-2);
    }
  `,
})
export class PackageReport {
  readonly workPackage = input.required<PackageView>();
  protected readonly facade = inject(ReportFacade);
  protected readonly exports = EXPORTS;
  protected readonly downloadIcon = Download;
  protected readonly isEvidenceInQuestion = computed(() =>
    this.workPackage().reviewQuestions.some(({ session }) => session?.evidence),
  );
}
