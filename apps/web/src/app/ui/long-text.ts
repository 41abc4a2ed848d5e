import {
  afterNextRender,
  Component,
  DestroyRef,
  type ElementRef,
  inject,
  signal,
  viewChild,
} from '@angular/core';

const FOLDED_HEIGHT = 168;

/** Shows the start of what may be pages long, and the rest on request. */
@Component({
  selector: 'cs-long-text',
  template: `
    <div [class.folded]="isLong() && !open()" [style.--height.px]="height" (focusin)="open.set(true)">
      <div #content><ng-content /></div>
    </div>
    @if (isLong()) {
      <button type="button" class="button small" [attr.aria-expanded]="open()" (click)="open.set(!open())">
        {{ open() ? 'Show less' : 'Show all' }}
      </button>
    }
  `,
  styles: `
    :host {
      display: block;
      min-width: 0;
    }
    .folded {
      max-height: var(--height);
      overflow: hidden;
      mask-image: linear-gradient(black 75%, transparent);
    }
    button {
      margin-top: var(--space-2);
    }
  `,
})
export class LongText {
  protected readonly height = FOLDED_HEIGHT;
  protected readonly isLong = signal(false);
  protected readonly open = signal(false);
  private readonly content = viewChild.required<ElementRef<HTMLElement>>('content');

  constructor() {
    // Folding away a line or two would save no room.
    const observer = new ResizeObserver(([entry]) =>
      this.isLong.set((entry?.contentRect.height ?? 0) > FOLDED_HEIGHT * 1.5),
    );
    afterNextRender(() => observer.observe(this.content().nativeElement));
    inject(DestroyRef).onDestroy(() => observer.disconnect());
  }
}
