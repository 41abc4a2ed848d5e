import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { GitPullRequestArrow, Package, SearchX } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { HeadedLists } from '../../../ui/headed-lists';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { NotLoaded } from '../../../ui/not-loaded';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { QueryTabs } from '../../../ui/query-tabs';
import { StatusBadge } from '../../../ui/status-badge';
import { PageTitle } from '../../../widgets/attention/page-title';
import { SessionDiff } from '../../../widgets/diff/session-diff';
import { QuestionList } from '../../../widgets/question/question-list';
import { ConversationLog } from '../../../widgets/transcript/conversation-log';
import { SessionValidations } from '../../../widgets/validations/session-validations';
import { EditDialogs } from '../edit/edit-dialogs';
import { PackageEditsFacade } from '../edit/package-edits.facade';
import { ChunkEvidence } from './chunk-evidence';
import { ChunkPrompts } from './chunk-prompts';
import { ChunkFacade } from './chunk.facade';

@Component({
  selector: 'cs-chunk-page',
  imports: [
    ChunkEvidence,
    ChunkPrompts,
    ConversationLog,
    EditDialogs,
    EmptyState,
    HeadedLists,
    Icon,
    LoadStatus,
    NotLoaded,
    Notice,
    OnlyFor,
    QueryTabs,
    QuestionList,
    RouterLink,
    SessionDiff,
    SessionValidations,
    StatusBadge,
  ],
  providers: [ChunkFacade, PackageEditsFacade],
  templateUrl: './chunk-page.html',
  host: { class: 'page wide' },
  styles: `
    :host {
      gap: var(--space-4);
    }
  `,
})
export class ChunkPage {
  protected readonly facade = inject(ChunkFacade);
  protected readonly edits = inject(PackageEditsFacade);
  protected readonly icons = { GitPullRequestArrow, Package, SearchX };

  constructor() {
    inject(PageTitle).follow(() => this.facade.chunk()?.goal);
  }
}
