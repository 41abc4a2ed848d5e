import { afterRenderEffect, Component, type ElementRef, input, signal, viewChild } from '@angular/core';
import { Transcript } from './transcript';

/** Conversations in one pane, which follows what is added only while the reader is at its end. */
@Component({
  selector: 'cs-conversation-log',
  imports: [Transcript],
  template: `
    <div
      #scroller
      class="scroller"
      role="log"
      aria-live="off"
      aria-label="Transcript"
      tabindex="0"
      (scroll)="onScroll()"
    >
      <div #content>
        @for (id of conversationIds(); track id) {
          <cs-transcript [conversationId]="id" />
        }
      </div>
    </div>
    @if (isBehind()) {
      <button type="button" class="button small" (click)="jumpToEnd(); scroller.focus()">
        Jump to the end
      </button>
    }
  `,
  host: { '(click)': 'holdForReading($event)' },
  styles: `
    :host {
      position: relative;
      display: block;
    }
    .scroller {
      position: relative;
      max-height: var(--log-height, 70vh);
      overflow-y: auto;
      outline-offset: -2px;
    }
    button {
      position: absolute;
      inset: auto var(--space-5) var(--space-3) auto;
      box-shadow: var(--shadow);
    }
  `,
})
export class ConversationLog {
  readonly conversationIds = input.required<readonly string[]>();

  protected readonly isBehind = signal(false);
  private readonly scroller = viewChild.required<ElementRef<HTMLElement>>('scroller');
  private readonly content = viewChild.required<ElementRef<HTMLElement>>('content');
  private following = true;
  private lastTop = 0;

  constructor() {
    afterRenderEffect((onCleanup) => {
      const observer = new ResizeObserver(() => (this.following ? this.jumpToEnd() : this.onScroll()));
      observer.observe(this.content().nativeElement);
      onCleanup(() => observer.disconnect());
    });
  }

  protected onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller().nativeElement;
    // Text can arrive between a scroll to the end and its event, so only a move upwards stops following.
    if (scrollHeight - clientHeight - scrollTop < 2) this.following = true;
    else if (scrollTop < this.lastTop) this.following = false;
    this.lastTop = scrollTop;
    this.isBehind.set(!this.following);
  }

  /** What a reader unfolds must not scroll away under them. */
  protected holdForReading({ target }: Event): void {
    if (target instanceof Element && target.closest('[aria-expanded]')) this.following = false;
  }

  protected jumpToEnd(): void {
    const scroller = this.scroller().nativeElement;
    scroller.scrollTop = scroller.scrollHeight;
    this.onScroll();
  }
}
