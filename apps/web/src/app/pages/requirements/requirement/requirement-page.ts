import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { SearchX } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { HeadedLists } from '../../../ui/headed-lists';
import { LinkList } from '../../../ui/link-list';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { QueryTabs } from '../../../ui/query-tabs';
import { RelativeTime } from '../../../ui/relative-time';
import { StatusBadge } from '../../../ui/status-badge';
import { PageTitle } from '../../../widgets/attention/page-title';
import { GoalText } from '../../../widgets/goal/goal-text';
import { QuestionList } from '../../../widgets/question/question-list';
import { ConversationLog } from '../../../widgets/transcript/conversation-log';
import { PromptPreview } from '../../../widgets/transcript/prompt-preview';
import { ImpactCard } from './impact-card';
import { RequirementActionBar } from './requirement-action-bar';
import { RequirementActionsFacade } from './requirement-actions.facade';
import { RequirementEditor } from './requirement-editor';
import { RequirementFacade } from './requirement.facade';

@Component({
  selector: 'cs-requirement-page',
  imports: [
    ConversationLog,
    EmptyState,
    ErrorMessage,
    GoalText,
    HeadedLists,
    ImpactCard,
    LinkList,
    LoadStatus,
    Notice,
    OnlyFor,
    PromptPreview,
    QueryTabs,
    QuestionList,
    RelativeTime,
    RequirementActionBar,
    RequirementEditor,
    RouterLink,
    StatusBadge,
  ],
  providers: [RequirementFacade, RequirementActionsFacade],
  templateUrl: './requirement-page.html',
  host: { class: 'page wide' },
  styles: `
    :host {
      gap: var(--space-4);
    }
    .versions li {
      justify-content: space-between;
    }
    .versions [aria-current] {
      font-weight: 600;
    }
    .source {
      max-height: 320px;
      overflow-y: auto;
    }
  `,
})
export class RequirementPage {
  protected readonly facade = inject(RequirementFacade);
  protected readonly actions = inject(RequirementActionsFacade);
  protected readonly missingIcon = SearchX;

  constructor() {
    inject(PageTitle).follow(() => this.facade.requirement()?.title);
  }
}
