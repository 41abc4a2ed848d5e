import { Component, model } from '@angular/core';
import { Lightbulb, Target } from 'lucide';
import { Icon } from '../../ui/icon';
import type { StartingPoint } from '../../ui/overlays';
import { IdeaComposer } from './idea-composer';
import { RunComposer } from './run-composer';

const CHOICES = [
  { from: 'goal', label: 'A goal', icon: Target },
  { from: 'idea', label: 'An idea', icon: Lightbulb },
] as const;

/** The one place where work starts. What was typed stays when the starting point changes. */
@Component({
  selector: 'cs-composer',
  imports: [Icon, IdeaComposer, RunComposer],
  template: `
    @if (from() === 'idea') {
      <cs-idea-composer />
    } @else {
      <cs-run-composer />
    }
    <!-- Last in the document, so that a dialog gives the focus to the text. -->
    <div class="segments" role="group" aria-label="Start from">
      @for (choice of choices; track choice.from) {
        <button
          type="button"
          class="button quiet small"
          [attr.aria-pressed]="choice.from === from()"
          (click)="from.set(choice.from)"
        >
          <cs-icon [icon]="choice.icon" [size]="14" />{{ choice.label }}
        </button>
      }
    </div>
  `,
  host: { class: 'stack' },
  styles: `
    .segments {
      order: -1;
      align-self: flex-start;
    }
  `,
})
export class Composer {
  readonly from = model<StartingPoint>('goal');
  protected readonly choices = CHOICES;
}
