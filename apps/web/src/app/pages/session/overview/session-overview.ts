import { Component, inject } from '@angular/core';
import { Copyable } from '../../../ui/copyable';
import { FactList } from '../../../ui/fact-list';
import { LoadStatus } from '../../../ui/load-status';
import { RelativeTime } from '../../../ui/relative-time';
import { StatusIcon } from '../../../ui/status-icon';
import { FlagList } from '../../../widgets/evidence/flag-list';
import { CommitMessage } from './commit-message';
import { OverviewFacade } from './overview.facade';
import { QuickAdd } from './quick-add';
import { ReviewList } from './review-list';

@Component({
  selector: 'cs-session-overview',
  imports: [
    CommitMessage,
    Copyable,
    FactList,
    FlagList,
    LoadStatus,
    QuickAdd,
    RelativeTime,
    ReviewList,
    StatusIcon,
  ],
  providers: [OverviewFacade],
  templateUrl: './session-overview.html',
  styleUrl: './session-overview.css',
  host: { class: 'stack' },
})
export class SessionOverview {
  protected readonly facade = inject(OverviewFacade);
}
