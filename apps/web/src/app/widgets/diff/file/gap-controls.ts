import { Component, computed, input, output } from '@angular/core';
import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from 'lucide';
import { plural } from '../../../ui/format';
import { Icon } from '../../../ui/icon';
import type { Gap, Revealed } from '../model/diff-lines';

export interface RevealRequest {
  gap: Gap;
  lines: Revealed;
}

const STEP = 20;

/** Stands for unchanged lines, and shows them a step at a time or all at once. */
@Component({
  selector: 'cs-gap-controls',
  imports: [Icon],
  template: `
    @for (step of steps(); track step.label) {
      <button type="button" [attr.aria-label]="step.label" [title]="step.label" (click)="reveal(step.lines)">
        <cs-icon [icon]="step.icon" [size]="14" />
      </button>
    }
    <button type="button" (click)="reveal(everything)">
      <cs-icon [icon]="allIcon" [size]="14" />{{ allLabel() }}
    </button>
    <span class="muted truncate">{{ gap().heading }}</span>
  `,
  styles: `
    :host {
      display: flex;
      align-items: center;
      background: var(--accent-soft);
      user-select: none;
    }
    button {
      display: flex;
      flex: none;
      align-items: center;
      gap: 6px;
      height: 28px;
      padding-inline: var(--space-2);
      border: 0;
      outline-offset: -2px;
      background: none;
      color: var(--accent);
      font-family: var(--font-sans);
      cursor: pointer;
    }
    button:hover {
      background: color-mix(in srgb, var(--accent) 12%, transparent);
    }
    span {
      padding-inline: var(--space-2);
    }
  `,
})
export class GapControls {
  readonly gap = input.required<Gap>();
  readonly revealed = output<RevealRequest>();

  protected readonly allIcon = UnfoldVertical;
  protected readonly everything: Revealed = { top: Infinity, bottom: 0 };
  protected readonly allLabel = computed(() => {
    const { size } = this.gap();
    return size === null ? 'Show the rest' : `Show ${plural(size, 'unchanged line')}`;
  });
  protected readonly steps = computed(() => {
    const { size, position } = this.gap();
    if (size !== null && size <= STEP) return [];
    const down = {
      label: `Show ${STEP} more lines below`,
      icon: ArrowDownFromLine,
      lines: { top: STEP, bottom: 0 },
    };
    const up = {
      label: `Show ${STEP} more lines above`,
      icon: ArrowUpFromLine,
      lines: { top: 0, bottom: STEP },
    };
    return { start: [up], between: [down, up], end: [down] }[position];
  });

  protected reveal(lines: Revealed): void {
    this.revealed.emit({ gap: this.gap(), lines });
  }
}
