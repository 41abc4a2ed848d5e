import { Component, inject } from '@angular/core';
import { Bot } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { LoadStatus } from '../../ui/load-status';
import { FollowUpBox } from '../feedback/follow-up-box';
import { ConversationLog } from './conversation-log';
import { SessionAgentFacade } from './session-agent.facade';

@Component({
  selector: 'cs-session-agent',
  imports: [ConversationLog, EmptyState, FollowUpBox, LoadStatus],
  providers: [SessionAgentFacade],
  template: `
    <cs-load-status [state]="facade.state" />
    @if (facade.conversationIds(); as ids) {
      @if (ids.length > 0) {
        <h2 class="visually-hidden">Conversations</h2>
        <cs-conversation-log class="card" [conversationIds]="ids" />
      } @else {
        <cs-empty-state
          class="card"
          [icon]="icon"
          heading="No agent has worked here"
          command='countersign run "Fix the failing test"'
        >
          What a model or an agent says and does in a session appears here as it happens.
        </cs-empty-state>
      }
    }
    <cs-follow-up-box />
  `,
  host: { class: 'stack' },
})
export class SessionAgent {
  protected readonly facade = inject(SessionAgentFacade);
  protected readonly icon = Bot;
}
