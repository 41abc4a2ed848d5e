import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { GitPullRequestArrow, SearchX } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { OnlyFor } from '../../../ui/only-for';
import { RelativeTime } from '../../../ui/relative-time';
import { StatusBadge } from '../../../ui/status-badge';
import { PageTitle } from '../../../widgets/attention/page-title';
import { GoalText } from '../../../widgets/goal/goal-text';
import { QuestionList } from '../../../widgets/question/question-list';
import { ConversationLog } from '../../../widgets/transcript/conversation-log';
import { PlanPanel } from './plan-panel';
import { RunActionBar } from './run-action-bar';
import { RunActionsFacade } from './run-actions.facade';
import { RunStrip } from './run-strip';
import { RunFacade } from './run.facade';

@Component({
  selector: 'cs-run-page',
  imports: [
    ConversationLog,
    EmptyState,
    ErrorMessage,
    GoalText,
    Icon,
    LoadStatus,
    OnlyFor,
    PlanPanel,
    QuestionList,
    RelativeTime,
    RouterLink,
    RunActionBar,
    RunStrip,
    StatusBadge,
  ],
  providers: [RunFacade, RunActionsFacade],
  templateUrl: './run-page.html',
  host: { class: 'page wide' },
  styles: `
    :host {
      gap: var(--space-4);
    }
    .columns {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      align-items: start;
      gap: var(--space-4);
    }
    @media (width >= 1200px) {
      .columns:has(> :nth-child(2)) {
        grid-template-columns: minmax(0, 5fr) minmax(0, 3fr);
      }
      .transcript {
        position: sticky;
        top: var(--space-4);
      }
    }
  `,
})
export class RunPage {
  protected readonly facade = inject(RunFacade);
  protected readonly actions = inject(RunActionsFacade);
  protected readonly icons = { GitPullRequestArrow, SearchX };

  constructor() {
    inject(PageTitle).follow(() => this.facade.run()?.title);
  }
}
