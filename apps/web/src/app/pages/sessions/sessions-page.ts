import { Component, inject, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { GitPullRequestArrow, Plus, SearchX } from 'lucide';
import { MeFacade } from '../../data/me.facade';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Pager } from '../../ui/pager';
import { Shortcuts } from '../../ui/shortcuts';
import { SessionList } from '../../widgets/rows/session-list';
import { SessionFilters } from './session-filters';
import { SessionsFacade } from './sessions.facade';
import { StartSessionDialog } from './start-session-dialog';

@Component({
  selector: 'cs-sessions-page',
  imports: [
    EmptyState,
    Icon,
    LoadStatus,
    OnlyFor,
    Pager,
    RouterLink,
    SessionFilters,
    SessionList,
    StartSessionDialog,
  ],
  providers: [SessionsFacade],
  template: `
    <div class="page-header">
      <h1>Sessions</h1>
      <cs-only-for>
        <button type="button" class="button" (click)="starting.set(true)">
          <cs-icon [icon]="icons.Plus" />Start session
        </button></cs-only-for
      >
    </div>
    <div class="stack">
      <cs-session-filters />
      <cs-load-status [state]="facade.state" />
      @if (facade.sessions(); as sessions) {
        @if (sessions.length > 0) {
          <cs-session-list [sessions]="sessions" />
          <cs-pager [paging]="facade.paging()" />
        } @else if (facade.filtered()) {
          <cs-empty-state class="card" [icon]="icons.SearchX" heading="No session matches">
            Try other words, or <a routerLink="/sessions">show all sessions</a>.
          </cs-empty-state>
        } @else {
          <cs-empty-state
            class="card"
            [icon]="icons.GitPullRequestArrow"
            heading="No sessions yet"
            command='countersign exec "Format the code" -- npx prettier --write .'
          >
            A session is one change, from prompt to landing. Run an agent or any other command in one.
          </cs-empty-state>
        }
      }
    </div>
    @if (starting()) {
      <cs-start-session-dialog (closed)="starting.set(false)" />
    }
  `,
  host: { class: 'page' },
})
export class SessionsPage {
  protected readonly facade = inject(SessionsFacade);
  protected readonly starting = signal(false);
  protected readonly icons = { GitPullRequestArrow, Plus, SearchX };

  constructor() {
    const account = inject(MeFacade);
    const start = { label: 'Start a session', icon: Plus, run: () => this.starting.set(true) };
    inject(Shortcuts).offer('This page', () => (account.lacks('APPROVER') ? [] : [start]));
  }
}
