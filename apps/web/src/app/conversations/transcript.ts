import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { LoadStatus } from '../ui/load-status';
import { Notice } from '../ui/notice';
import { RelativeTime } from '../ui/relative-time';
import { Sentence } from '../ui/sentence';
import { StatusBadge } from '../ui/status-badge';
import { liveTranscript } from './live-transcript';
import { TranscriptEntry } from './transcript-entry';

/** One conversation, turn by turn, as it happens. */
@Component({
  selector: 'cs-transcript',
  imports: [LoadStatus, Notice, RelativeTime, RouterLink, Sentence, StatusBadge, TranscriptEntry],
  template: `
    <cs-load-status [state]="transcript" />
    @for (turn of transcript.value(); track turn.id) {
      <div class="turn stack">
        <div class="cluster small">
          <h3>{{ turn.role }}</h3>
          <span class="muted grow truncate">{{ turn.facts }}</span>
          <cs-relative-time class="muted" [time]="turn.createdAt" />
          <cs-status-badge [status]="turn.status" />
        </div>
        @for (entry of turn.entries; track entry.id) {
          <cs-transcript-entry [entry]="entry" />
        }
        @if (turn.waiting) {
          <p class="muted small">{{ turn.waiting }}</p>
        }
        @if (turn.failure; as failure) {
          <cs-notice tone="danger">
            <strong><cs-sentence [text]="failure.message" /></strong>&ngsp;<cs-sentence
              [text]="failure.nextAction"
            />
            @if (failure.needsSettings) {
              &ngsp;<a routerLink="/settings">Open the settings</a>
            }
          </cs-notice>
        }
      </div>
    }
  `,
  styles: `
    :host {
      display: block;
    }
    .turn {
      --gap: 6px;
      padding: var(--space-3) var(--space-4);
    }
    .turn + .turn,
    :host(:not(:first-child)) {
      border-top: 1px solid var(--border);
    }
    h3 {
      font-size: inherit;
    }
  `,
})
export class Transcript {
  readonly conversationId = input.required<string>();
  protected readonly transcript = liveTranscript(this.conversationId);
}
