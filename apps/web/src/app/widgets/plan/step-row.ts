import { Component, computed, ElementRef, inject, input, linkedSignal, viewChild } from '@angular/core';
import { ChevronDown, ChevronRight } from 'lucide';
import { Icon } from '../../ui/icon';
import { StatusBadge } from '../../ui/status-badge';
import { StatusIcon } from '../../ui/status-icon';
import { ToolInput } from '../tool-input/tool-input';
import { type StepView, timingOf } from './plan-view';
import { StepOutput } from './step-output';

@Component({
  selector: 'li[csStepRow]',
  imports: [Icon, StatusBadge, StatusIcon, StepOutput, ToolInput],
  template: `
    @let view = step();
    <button #toggle type="button" [attr.aria-expanded]="open()" (click)="open.set(!open())">
      <cs-icon class="muted" [icon]="chevron()" [size]="14" />
      <cs-status-icon [status]="view.status" />
      <span class="name">
        <strong class="user-text">{{ view.description }}</strong>
        @if (view.key !== view.description) {
          &ngsp;<code class="muted">{{ view.key }}</code>
        }
      </span>
      <span class="muted timing">{{ timing() }}</span>
      <cs-status-badge [status]="view.risk" [title]="view.riskReason" />
    </button>
    @if (open()) {
      <div class="details stack">
        <p class="muted small user-text">{{ view.facts }}</p>
        <cs-tool-input [view]="view.input" />
        @if (view.startedAt) {
          <cs-step-output [step]="view" />
        }
        @if (view.error) {
          <p class="small user-text toned" [attr.data-tone]="view.status.tone" [textContent]="view.error"></p>
        }
      </div>
    }
  `,
  styles: `
    :host {
      display: block;
      border-top: 1px solid var(--border);
    }
    button {
      display: flex;
      align-items: center;
      gap: var(--space-2);
      width: 100%;
      min-height: 44px;
      padding: var(--space-2) var(--space-4) var(--space-2) var(--space-3);
      border: 0;
      background: none;
      text-align: start;
      outline-offset: -2px;
      cursor: pointer;
    }
    .name {
      flex: 1;
      min-width: 0;
    }
    .timing {
      font-size: var(--text-xs);
      font-variant-numeric: tabular-nums;
      white-space: nowrap;
    }
    .details {
      --gap: var(--space-2);
      padding: 0 var(--space-4) var(--space-3) 58px;
    }
    @media (width < 600px) {
      .details {
        padding-left: var(--space-4);
      }
      code {
        display: block;
      }
    }
  `,
})
export class StepRow {
  readonly step = input.required<StepView>();
  readonly now = input.required<number>();

  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private readonly toggle = viewChild.required<ElementRef<HTMLElement>>('toggle');
  private readonly startsOpen = computed(() => this.step().startsOpen);
  /** A row may open by itself but never closes by itself: someone may be reading it. */
  protected readonly open = linkedSignal<boolean, boolean>({
    source: this.startsOpen,
    computation: (startsOpen, previous) => startsOpen || (previous?.value ?? false),
  });
  protected readonly chevron = computed(() => (this.open() ? ChevronDown : ChevronRight));
  protected readonly timing = computed(() => timingOf(this.step(), this.now()));

  reveal(): void {
    this.open.set(true);
    this.toggle().nativeElement.focus({ preventScroll: true });
    this.host.scrollIntoView({ block: 'center' });
  }
}
