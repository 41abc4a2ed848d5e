import { Component, computed, input, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { LazyBlock } from '../../ui/lazy-block';
import { LoadStatus } from '../../ui/load-status';
import { Notice } from '../../ui/notice';
import { RelativeTime } from '../../ui/relative-time';
import { Sentence } from '../../ui/sentence';
import { StatusBadge } from '../../ui/status-badge';
import { liveTranscript } from './live-transcript';
import { TranscriptEntry } from './transcript-entry';

/** Up to this many entries are all drawn, so that the browser's search finds them. */
const SHORT = 100;

/** One conversation, turn by turn, as it happens. */
@Component({
  selector: 'cs-transcript',
  imports: [LazyBlock, LoadStatus, Notice, RelativeTime, RouterLink, Sentence, StatusBadge, TranscriptEntry],
  template: `
    <cs-load-status [state]="transcript" />
    @for (turn of transcript.value(); track turn.id; let isLastTurn = $last) {
      <div class="turn stack">
        <div class="cluster small">
          <h3>{{ turn.role }}</h3>
          <span class="muted grow truncate">{{ turn.facts }}</span>
          <cs-relative-time class="muted" [time]="turn.createdAt" />
          <cs-status-badge [status]="turn.status" />
        </div>
        @for (block of turn.blocks; track $index) {
          <cs-lazy-block
            [estimatedHeight]="block.length * entryHeight"
            [eager]="isShort() || (isLastTurn && $last)"
          >
            <ng-template>
              @for (entry of block; track entry.id) {
                <cs-transcript-entry
                  [entry]="entry"
                  [open]="unfolded().has(entry.id)"
                  (toggled)="toggle(entry.id)"
                />
              }
            </ng-template>
          </cs-lazy-block>
        }
        @if (turn.shares.length > 0) {
          <p class="muted small">{{ turn.shares.join(' · ') }}</p>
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
    .turn > cs-lazy-block {
      display: flex;
      flex-direction: column;
      gap: var(--gap);
    }
    h3 {
      font-size: inherit;
    }
  `,
})
export class Transcript {
  readonly conversationId = input.required<string>();
  protected readonly transcript = liveTranscript(this.conversationId);
  protected readonly entryHeight = 36;
  protected readonly isShort = computed(
    () => this.transcript.value().flatMap(({ blocks }) => blocks.flat()).length <= SHORT,
  );
  /** Kept here, because an entry that is far out of sight is not drawn. */
  protected readonly unfolded = signal<ReadonlySet<string>>(new Set());

  protected toggle(id: string): void {
    const unfolded = new Set(this.unfolded());
    if (!unfolded.delete(id)) unfolded.add(id);
    this.unfolded.set(unfolded);
  }
}
