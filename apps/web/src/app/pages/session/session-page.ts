import { Component, inject } from '@angular/core';
import { RouterLink, RouterLinkActive, RouterOutlet } from '@angular/router';
import { GitBranch, SearchX, Trash2 } from 'lucide';
import { DiffStat } from '../../ui/diff-stat';
import { EmptyState } from '../../ui/empty-state';
import { ErrorMessage } from '../../ui/error-message';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { Notice } from '../../ui/notice';
import { RelativeTime } from '../../ui/relative-time';
import { Sentence } from '../../ui/sentence';
import { StatusBadge } from '../../ui/status-badge';
import { PageTitle } from '../../widgets/attention/page-title';
import { QuestionList } from '../../widgets/question/question-list';
import { ActionBar } from './actions/action-bar';
import { SessionActionsFacade } from './actions/session-actions.facade';
import { offerSessionShortcuts } from './actions/session-shortcuts';
import { GateStrip } from './gate/gate-strip';
import { PullRequestPanel } from './pull-request/pull-request-panel';
import { SESSION_TABS } from './session-tabs';
import { SessionFacade } from './session.facade';
import { SessionUndo } from './undo/session-undo';
import { SessionUpkeep } from './upkeep/session-upkeep';
import { UpkeepFacade } from './upkeep/upkeep.facade';

@Component({
  selector: 'cs-session-page',
  imports: [
    ActionBar,
    DiffStat,
    EmptyState,
    ErrorMessage,
    GateStrip,
    Icon,
    LoadStatus,
    Notice,
    PullRequestPanel,
    QuestionList,
    RelativeTime,
    RouterLink,
    RouterLinkActive,
    RouterOutlet,
    Sentence,
    SessionUndo,
    SessionUpkeep,
    StatusBadge,
  ],
  providers: [SessionFacade, SessionActionsFacade, UpkeepFacade],
  templateUrl: './session-page.html',
  styleUrl: './session-page.css',
  host: { class: 'page wide' },
})
export class SessionPage {
  protected readonly facade = inject(SessionFacade);
  protected readonly actions = inject(SessionActionsFacade);
  protected readonly tabs = SESSION_TABS;
  protected readonly icons = { GitBranch, SearchX, Trash2 };

  constructor() {
    inject(PageTitle).follow(() => this.facade.session()?.title);
    offerSessionShortcuts();
  }
}
