import { Component, inject } from '@angular/core';
import { FlagList } from '../../evidence/flag-list';
import { Copyable } from '../../ui/copyable';
import { LoadStatus } from '../../ui/load-status';
import { RelativeTime } from '../../ui/relative-time';
import { StatusIcon } from '../../ui/status-icon';
import { CommitMessage } from './commit-message';
import { FactList } from './fact-list';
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
