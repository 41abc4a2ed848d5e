import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Inbox, SquarePen } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LinkList } from '../../ui/link-list';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Overlays } from '../../ui/overlays';
import { QuestionCard } from '../../widgets/question/question-card';
import { SessionList } from '../../widgets/rows/session-list';
import { InboxFacade } from './inbox.facade';

@Component({
  selector: 'cs-inbox-page',
  imports: [EmptyState, Icon, LinkList, LoadStatus, OnlyFor, QuestionCard, RouterLink, SessionList],
  providers: [InboxFacade],
  template: `
    <div class="page-header">
      <h1>Inbox</h1>
      <cs-only-for>
        <button type="button" class="button on-phone" (click)="overlays.compose()">
          <cs-icon [icon]="icons.SquarePen" [size]="15" />Start work
        </button>
      </cs-only-for>
    </div>
    <cs-load-status [state]="facade.state" />
    @if (facade.groups(); as groups) {
      @if (facade.questions.items().length > 0) {
        <section class="stack" aria-label="Questions">
          <h2 class="cluster">
            Questions <span class="count">{{ facade.questionCount() }}</span>
          </h2>
          @for (item of facade.questions.items(); track item.question.id) {
            <article
              csQuestionCard
              [question]="item.question"
              [closed]="item.closed"
              (inUse)="facade.questions.setInUse(item.question.id, $event)"
            ></article>
          }
          @if (facade.furtherQuestions() > 0) {
            <p class="muted small">{{ facade.furtherQuestions() }} more will appear as you answer these.</p>
          }
        </section>
      } @else if (groups.length === 0) {
        <cs-empty-state
          class="card"
          [icon]="icons.Inbox"
          heading="Nothing needs you"
          command='countersign exec "Format the code" -- npx prettier --write .'
        >
          Questions and blocked sessions appear here as they happen. Choose <strong>Start work</strong> to
          give an agent a goal, or run any command in a session:
        </cs-empty-state>
      }
      @for (group of groups; track group.heading) {
        <section class="stack" [attr.aria-label]="group.heading">
          <h2 class="cluster">
            {{ group.heading }} <span class="count">{{ group.rows.length }}</span>
          </h2>
          @if (group.path === '/sessions') {
            <cs-session-list [sessions]="group.rows" />
          } @else {
            <cs-link-list [path]="group.path" [rows]="group.rows" />
          }
        </section>
      }
      @if (facade.hasFurtherSessions()) {
        <a class="small" routerLink="/sessions" [queryParams]="{ status: 'open' }">Show all open sessions</a>
      }
    }
  `,
  host: { class: 'page' },
  styles: `
    /* Elsewhere the sidebar shows it. */
    @media (width >= 860px) {
      .on-phone {
        display: none;
      }
    }
  `,
})
export class InboxPage {
  protected readonly facade = inject(InboxFacade);
  protected readonly overlays = inject(Overlays);
  protected readonly icons = { Inbox, SquarePen };
}
