import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { GitBranch, ReceiptText, SearchX } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { QueryTabs } from '../../../ui/query-tabs';
import { RelativeTime } from '../../../ui/relative-time';
import { StatusBadge } from '../../../ui/status-badge';
import { PageTitle } from '../../../widgets/attention/page-title';
import { DebtList } from '../../../widgets/debt/debt-list';
import { QuestionList } from '../../../widgets/question/question-list';
import { EditDialogs } from '../edit/edit-dialogs';
import { PackageEditsFacade } from '../edit/package-edits.facade';
import { HandoffCard } from './handoff-card';
import { PackageActionBar } from './package-action-bar';
import { PackageBoard } from './package-board';
import { PackageReport } from './package-report';
import { PackageFacade } from './package.facade';

@Component({
  selector: 'cs-package-page',
  imports: [
    DebtList,
    EditDialogs,
    EmptyState,
    ErrorMessage,
    HandoffCard,
    Icon,
    LoadStatus,
    Notice,
    OnlyFor,
    PackageActionBar,
    PackageBoard,
    PackageReport,
    QueryTabs,
    QuestionList,
    RelativeTime,
    RouterLink,
    StatusBadge,
  ],
  providers: [PackageFacade, PackageEditsFacade],
  templateUrl: './package-page.html',
  host: { class: 'page wide' },
  styles: `
    :host {
      gap: var(--space-4);
    }
  `,
})
export class PackagePage {
  protected readonly facade = inject(PackageFacade);
  protected readonly icons = { GitBranch, ReceiptText, SearchX };

  constructor() {
    inject(PageTitle).follow(() => this.facade.workPackage()?.title);
  }
}
