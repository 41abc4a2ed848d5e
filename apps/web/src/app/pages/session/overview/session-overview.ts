import { Component, inject } from '@angular/core';
import { SquareCode } from 'lucide';
import { Copyable } from '../../../ui/copyable';
import { Editors } from '../../../ui/editors';
import { FactList } from '../../../ui/fact-list';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { LongText } from '../../../ui/long-text';
import { Markdown } from '../../../ui/markdown/markdown';
import { RelativeTime } from '../../../ui/relative-time';
import { StatusIcon } from '../../../ui/status-icon';
import { CommitMessage } from './commit-message';
import { OverviewFacade } from './overview.facade';
import { QuickAdd } from './quick-add';
import { ReviewList } from './review-list';
import { SessionBrief } from './session-brief';

@Component({
  selector: 'cs-session-overview',
  imports: [
    CommitMessage,
    Copyable,
    FactList,
    Icon,
    LoadStatus,
    LongText,
    Markdown,
    QuickAdd,
    RelativeTime,
    ReviewList,
    SessionBrief,
    StatusIcon,
  ],
  providers: [OverviewFacade],
  templateUrl: './session-overview.html',
  styleUrl: './session-overview.css',
  host: { class: 'stack' },
})
export class SessionOverview {
  protected readonly facade = inject(OverviewFacade);
  protected readonly editors = inject(Editors);
  protected readonly editorIcon = SquareCode;
}
